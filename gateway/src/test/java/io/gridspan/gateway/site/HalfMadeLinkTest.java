package io.gridspan.gateway.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.testing.HoldingTunnel;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A site ends in a handshake: mostly c, while the answer to its hello is on the way, so that only a
 * has the link. Nobody may take that for an outage, which here would outlast the test.
 */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class HalfMadeLinkTest {
  private static final Outcome FAILURE = new Outcome(7, "site c has failed");

  private final JobKey key = JobKey.generate();
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private BareSite a;
  private BareSite b;
  private BareSite c;
  private HoldingTunnel tunnel;

  private BareSite start(int self, boolean separate) throws IOException {
    BareSite site = new BareSite(self, separate, Optional.empty(), key, log::add);
    opened.push(site);
    return site;
  }

  private void makeHalfALink(boolean separate, boolean alsoCallB) throws IOException {
    a = start(0, separate);
    b = start(1, separate);
    c = start(2, separate);
    tunnel = new HoldingTunnel(a.port, () -> a.hasHadLinkTo("c"));
    opened.push(tunnel);
    String second = alsoCallB ? "b:1@127.0.0.1:" + b.port : "b:1";
    Sites addresses = Sites.parse("a:1@127.0.0.1:" + tunnel.port(), second, "c:1");
    c.connect(addresses);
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
  void aCallerThatMeetsAnInterruptedSiteGoesOnWaitingForIt() throws Exception {
    a = start(0, false);
    c = start(2, false);
    a.end(course -> course.abandon(FAILURE));
    tunnel = new HoldingTunnel(a.port, () -> false);
    opened.push(tunnel);
    c.connect(Sites.parse("a:1@127.0.0.1:" + tunnel.port(), "b:1", "c:1"));
    tunnel.awaitCalls(2);
    assertThat(c.wiring.milestones.stopping).isNotDone();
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
