package io.gridspan.gateway.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.testing.FakeTimer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class IndependenceTest implements Independence.Actions {
  private final List<String> done = new ArrayList<>();
  private final FakeTimer timer = new FakeTimer();
  private final Independence site = new Independence(timer, this);
  private CompletableFuture<Void> linking = CompletableFuture.completedFuture(null);

  @Test
  void ranksStartWithoutOtherSitesAndOutliveThem() {
    site.onRankEntered();
    site.onRanksReady();
    site.onLinkUp(1);
    site.onSiteLost(1, "killed");
    assertThat(done).containsExactly("welcome");
    site.onRanksFinished(new Outcome(3, "exited"));
    assertThat(done).containsExactly("welcome", "complaints", "leave 3", "end 3");
  }

  @Test
  void aSiteWaitsUntilItsLastFramesHaveArrivedHoweverLongThatTakes() {
    site.onLinkUp(1);
    site.onLinkUp(2);
    site.onRanksFinished(Outcome.SUCCESS);
    site.onSiteLost(1, "closed");
    timer.pass(Duration.ofHours(1));
    assertThat(done).containsExactly("leave 0");
    site.onSiteLost(2, "closed");
    assertThat(done).containsExactly("leave 0", "end 0");
  }

  @Test
  void aSignalCutsThatWaitShort() {
    site.onLinkUp(1);
    site.onRanksFinished(Outcome.SUCCESS);
    site.abandon(new Outcome(130, "SIGINT"));
    site.onRankFailed(new Outcome(1, "a consequence"));
    timer.pass(Agreement.LINGER);
    site.onSiteLost(1, "closed");
    assertThat(done).containsExactly("leave 0", "stop", "leave 130", "end 130");
  }

  @Test
  void ranksMaySkipMpiOnlyIfAllOfTheSiteDo() {
    site.onRankSkipped("rank 1");
    assertThat(done).isEmpty();
    site.onRankEntered();
    site.onRanksReady();
    assertThat(done).containsExactly("stop", "leave 1", "end 1");
  }

  @Test
  void aSiteWaitsForALinkThatComesUpAsItLeaves() {
    linking = new CompletableFuture<>();
    site.onRanksFinished(Outcome.SUCCESS);
    site.onLinkUp(1);
    linking.complete(null);
    assertThat(done).containsExactly("leave 0");
    site.onSiteLost(1, "closed");
    assertThat(done).containsExactly("leave 0", "end 0");
  }

  @Override
  public CompletableFuture<Void> leave(Outcome outcome) {
    done.add("leave " + outcome.status());
    return linking;
  }

  @Override
  public void send(int to, LinkMessage message) {
    done.add("send " + message);
  }

  @Override
  public void welcomeRanks() {
    done.add("welcome");
  }

  @Override
  public void stopRanks() {
    done.add("stop");
  }

  @Override
  public void expectLauncherComplaints() {
    done.add("complaints");
  }

  @Override
  public boolean ranksFinalized() {
    return false;
  }

  @Override
  public void end(Outcome outcome) {
    done.add("end " + outcome.status());
  }
}
