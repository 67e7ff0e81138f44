package io.gridspan.gateway.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.link.LinkSettings;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.rank.RankCredentials;
import io.gridspan.gateway.testing.HoldingTunnel;
import io.gridspan.gateway.tls.JobTls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Site c ends while the answer to its hello is on the way, so that site a has the link and c has
 * not. Nobody may take that for an outage, which here would outlast the test.
 */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HalfMadeLinkTest {
  private static final Duration FOREVER = Duration.ofHours(1);
  private static final Outcome FAILURE = new Outcome(7, "site c has failed");

  private final JobKey key = JobKey.generate();
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private Running a;
  private Running b;
  private Running c;
  private HoldingTunnel tunnel;

  private record Running(Network network, Wiring wiring, int port) {
    boolean hasHadLinkTo(String site) {
      return CompletableFuture.supplyAsync(wiring.mesh::paths, network::execute).join().stream()
          .anyMatch(path -> path.to().equals(site) && path.streams() > 0);
    }

    /** Returns when the gateway has also done what it puts off until after this. */
    void end(Consumer<Course> how) {
      CompletableFuture.runAsync(() -> how.accept(wiring.course), network::execute).join();
      CompletableFuture.runAsync(() -> {}, network::execute).join();
    }

    void finish() {
      end(course -> course.onRanksFinished(Outcome.SUCCESS));
    }

    Outcome outcome() {
      return wiring.milestones.report.join().outcome();
    }
  }

  private Running start(int self, boolean separate) throws IOException {
    Placement placement = Placement.inOrder(Sites.parse("a:1", "b:1", "c:1"));
    LinkSettings settings =
        new LinkSettings(
            placement, Optional.empty(), self, "", true, FOREVER, FOREVER, false, -1, separate);
    Network network = new Network(settings.name(), true);
    opened.push(network::close);
    JobTls tls = new JobTls(key, true);
    Wiring wiring =
        new Wiring(settings, network, tls, new RankCredentials(), Optional.empty(), log::add);
    return new Running(network, wiring, wiring.mesh.listen(new InetSocketAddress("127.0.0.1", 0)));
  }

  private void makeHalfALink(boolean separate, boolean alsoCallB) throws IOException {
    a = start(0, separate);
    b = start(1, separate);
    c = start(2, separate);
    tunnel = new HoldingTunnel(a.port, () -> a.hasHadLinkTo("c"));
    opened.push(tunnel);
    String second = alsoCallB ? "b:1@127.0.0.1:" + b.port : "b:1";
    Sites addresses = Sites.parse("a:1@127.0.0.1:" + tunnel.port(), second, "c:1");
    c.network.execute(() -> c.wiring.mesh.connect(addresses, false));
    tunnel.awaitHolding();
    assertThat(c.hasHadLinkTo("a")).isFalse();
  }

  @AfterEach
  void closeAll() throws Exception {
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  @Test
  void aWorldThatEndsWellLeavesInSilence() throws IOException {
    makeHalfALink(true, false);
    c.finish();
    tunnel.release();
    assertThat(c.outcome()).isEqualTo(Outcome.SUCCESS);
    a.finish();
    assertThat(a.outcome()).isEqualTo(Outcome.SUCCESS);
    assertThat(log).isEmpty();
  }

  @Test
  void aWorldThatStillWaitsForAnotherIsLetGoByBoth() throws IOException {
    makeHalfALink(true, true);
    while (!c.hasHadLinkTo("b")) {
      Thread.yield();
    }
    CompletableFuture<Void> thaw = new CompletableFuture<>();
    b.network.execute(thaw::join);
    c.finish();
    tunnel.release();
    while (!c.hasHadLinkTo("a")) {
      Thread.yield();
    }
    thaw.complete(null);
    assertThat(c.outcome()).isEqualTo(Outcome.SUCCESS);
    assertThat(log).isEmpty();
  }

  @Test
  void aWorldThatFailsSaysWhy() throws IOException {
    makeHalfALink(true, false);
    c.end(course -> course.onRankFailed(FAILURE));
    tunnel.release();
    assertThat(c.outcome()).isEqualTo(FAILURE);
    a.finish();
    assertThat(a.outcome()).isEqualTo(Outcome.SUCCESS);
    assertThat(log).containsExactly("site a goes on without site c: site c has failed");
  }

  @Test
  void aJobThatIsInterruptedEndsAtTheListenerToo() throws IOException {
    makeHalfALink(false, false);
    c.end(course -> course.abandon(FAILURE));
    tunnel.release();
    assertThat(List.of(c.outcome(), a.outcome())).containsOnly(FAILURE);
    assertThat(log).isEmpty();
  }

  @Test
  void aSiteThatFailsEndsThoughTheAnswerNeverComes() throws IOException {
    makeHalfALink(false, false);
    c.end(course -> course.abandon(FAILURE));
    assertThat(c.outcome()).isEqualTo(FAILURE);
    assertThat(c.hasHadLinkTo("a")).isFalse();
  }
}
