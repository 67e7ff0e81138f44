package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.FaultyProxy;
import io.gridspan.tests.support.FaultyProxy.Cut;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Broken and silent connections lose, repeat and reorder nothing. Site b reaches site a directly
 * and site c by the relay, each through a proxy. The link between a and c is left alone.
 */
final class SurvivalTest {
  private static final long SEED = Long.getLong("gridspan.seed", 1);
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final int CUTS_PER_RESTART = 20;

  @RegisterExtension final Workspace here = new Workspace();
  private final int sitePort = Workspace.freePort();
  private final int relayPort = Workspace.freePort();
  private final FaultyProxy direct = new FaultyProxy(sitePort);
  private final FaultyProxy relayed = new FaultyProxy(relayPort);
  private final List<Running> sites = new ArrayList<>();
  private final Map<FaultyProxy, Integer> mostConnections = new HashMap<>();
  private Running relay;

  SurvivalTest() throws IOException {}

  @AfterEach
  void closeProxies() throws IOException {
    direct.close();
    relayed.close();
  }

  @Test
  void twelveCutsLoseNothing() {
    survive(12);
  }

  @Test
  @Tag("long")
  void aHundredCutsAndRestartsOfTheRelayLoseNothing() {
    survive(100);
  }

  @Test
  @Tag("long")
  void anOutageShorterThanTheSilenceIsAPause() throws InterruptedException {
    start(30);
    int lostDirect = direct.carriers();
    int lostRelayed = relayed.carriers();
    direct.goDown();
    relayed.goDown();
    Thread.sleep(2000);
    long stalledAt = rounds();
    Thread.sleep(6000);
    assertThat(rounds()).as("rounds at the end of the outage").isEqualTo(stalledAt);
    direct.comeBack();
    relayed.comeBack();
    finish();
    assertThat(List.of(direct.swallowedBytes(), relayed.swallowedBytes())).doesNotContain(0L);
    assertRecovered("a", lostDirect);
    assertRecovered("c", lostRelayed);
  }

  @Test
  @Tag("long")
  void aSilentConnectionIsReplaced() {
    start(60);
    direct.silenceOne();
    relayed.silenceOne();
    await("lost data", () -> direct.swallowedBytes() > 0 && relayed.swallowedBytes() > 0);
    finish();
    assertRecovered("a", 1);
    assertRecovered("c", 1);
  }

  @Test
  @Tag("long")
  void aLongerOutageEndsTheJobAndNamesTheLink() {
    String others = " b:1:mpich";
    Running a = job("a:1:openmpi@127.0.0.1:" + sitePort + others, 3).as("a").start();
    Running b = job("a:1:openmpi@127.0.0.1:" + direct.port() + others, 3).as("b").start();
    a.await("round 10\n");
    direct.goDown();
    a.finish().exitedWith(1).failedSaying("site a lost site b", "3 s");
    b.finish().exitedWith(1).failedSaying("site b lost site a", "3 s");
    assertThat(direct.swallowedBytes()).isPositive();
  }

  private void survive(int cuts) {
    start(60);
    Random dice = new Random(SEED);
    int lostDirect = 0;
    int lostRelayed = 0;
    for (int done = 1; done <= cuts; done++) {
      // Every eight cuts have each combination of route, manner and extent.
      Cut cut = new Cut(dice.nextInt(1 << dice.nextInt(22)), done % 4 < 2, done % 8 < 4);
      if (done % 2 == 0) {
        lostDirect += make(direct, cut);
      } else {
        lostRelayed += make(relayed, cut);
      }
      if (done % CUTS_PER_RESTART == 0) {
        lostRelayed += restartRelay();
      }
    }
    finish();
    assertRecovered("a", lostDirect);
    assertRecovered("c", lostRelayed);
  }

  /** Returns the number of connections that carried the link and were cut. */
  private int make(FaultyProxy proxy, Cut cut) {
    CompletableFuture<Integer> hit = proxy.plan(cut);
    await(cut.toString(), hit::isDone);
    assertThat(hit.join()).as("connections of the link hit by %s", cut).isPositive();
    return hit.join();
  }

  private int restartRelay() {
    await("data through the relay", () -> relayed.carriers() > 0);
    int lost = relayed.carriers();
    relay.handle().destroyForcibly();
    relay.finish().exitedWith(137);
    await("the end of the relay's connections", () -> relayed.carriers() == 0);
    startRelay();
    return lost;
  }

  private void startRelay() {
    String key = here.key("key") + ".relay";
    relay = here.gridspan("relay", "--listen", "127.0.0.1:" + relayPort, "--key", key).start();
    relay.await("the relay listens");
  }

  private void start(int silence) {
    startRelay();
    here.atEnd(() -> relay.handle().destroy());
    for (String site : List.of("a", "b", "c")) {
      int portOfA = site.equals("b") ? direct.port() : sitePort;
      int portOfRelay = site.equals("b") ? relayed.port() : relayPort;
      Job job = job("a:2:openmpi@127.0.0.1:" + portOfA + " b:1:mpich c:1:openmpi", silence);
      sites.add(job.with("--relay", "127.0.0.1:" + portOfRelay).as(site).start());
    }
    // A link passes padding before any rank has started.
    sites.get(0).await("round 10\n");
    for (FaultyProxy proxy : List.of(direct, relayed)) {
      await("data on the link", () -> proxy.carriers() > 0 && proxy.workingConnections() >= 2);
      mostConnections.put(proxy, proxy.workingConnections());
    }
  }

  private Job job(String layout, int silence) {
    return here.job(layout).with("--silence", silence).running(Programs.c("endure"), SEED);
  }

  /** Lets the links heal and the job go on for a while, and checks its end. */
  private void finish() {
    mostConnections.forEach(
        (proxy, most) -> await("new connections", () -> proxy.workingConnections() >= most));
    long enough = rounds() + 50;
    await("further rounds", () -> rounds() > enough);
    here.write("stop", "");
    sites.get(0).finish().passedOn(4);
    sites.forEach(site -> site.finish().succeeded());
    assertThat(List.of(counter("breaks", "a", "c"), counter("breaks", "c", "a"))).containsOnly(0L);
  }

  private void assertRecovered(String other, int lost) {
    for (List<String> ends : List.of(List.of("b", other), List.of(other, "b"))) {
      String stats = here.read(ends.get(0) + "-stats.json");
      long breaks = Link.counter("breaks", ends.get(0), ends.get(1), stats);
      assertThat(breaks).as("breaks of %s in %s", ends, stats).isGreaterThanOrEqualTo(lost);
      assertThat(Link.counter("recoveries", ends.get(0), ends.get(1), stats))
          .as("recoveries of %s in %s", ends, stats)
          .isEqualTo(breaks);
    }
    assertThat(counter("resent_bytes", "b", other) + counter("resent_bytes", other, "b"))
        .isPositive();
  }

  private long counter(String name, String from, String to) {
    return Link.counter(name, from, to, here.read(from + "-stats.json"));
  }

  private long rounds() {
    return sites.get(0).soFar().out().lines().count();
  }

  /** Fails at once, with the sites' output, if one of them ends. */
  private void await(String what, BooleanSupplier condition) {
    Await.until(
        PATIENCE,
        () -> condition.getAsBoolean() || !sites.stream().allMatch(s -> s.handle().isAlive()));
    assertThat(condition.getAsBoolean())
        .as(
            () ->
                "%s, with seed %d: %s"
                    .formatted(what, SEED, sites.stream().map(Running::soFar).toList()))
        .isTrue();
  }
}
