package io.gridspan.gateway.site;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.Daemons;
import io.gridspan.core.job.Address;
import io.gridspan.core.job.JobKey;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.RelayRoute;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.relay.Relay;
import io.gridspan.gateway.relay.RelayLimits;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Three sites end at seeded moments around the making of their links. Each goes as soon as it has
 * its report, as its process would, and none may be left waiting for another.
 */
class EndingsTest {
  private static final long SEED = Long.getLong("gridspan.seed", 1);
  private static final int ROUNDS = Integer.getInteger("gridspan.rounds", 40);
  private static final int LATEST_END_MICROS = 30_000;
  private static final Outcome FAILURE = new Outcome(7, "it has failed");

  private final JobKey key = JobKey.generate();
  private final Random random = new Random(SEED);
  private final List<String> log = new CopyOnWriteArrayList<>();

  @AutoClose
  private final Relay relay =
      new Relay(key.relayKey(), RelayLimits.STANDARD, new Network("relay", true), log::add);

  private Address relayAddress;
  private int rooms;

  @BeforeEach
  void startRelay() throws IOException {
    relayAddress =
        Address.parse("127.0.0.1:" + relay.listen(new InetSocketAddress("127.0.0.1", 0)));
  }

  /** Site a listens, and b and c meet at the relay. */
  private List<Outcome> play(boolean separate, List<Outcome> endings) throws IOException {
    RelayRoute route = new RelayRoute(relayAddress, key.relayKey().ticket("room" + rooms++));
    List<BareSite> sites = new ArrayList<>();
    for (int self = 0; self < 3; self++) {
      sites.add(new BareSite(self, separate, Optional.of(route), key, log::add));
    }
    Sites addresses = Sites.parse("a:1@127.0.0.1:" + sites.get(0).port, "b:1", "c:1");
    List<CompletableFuture<Outcome>> outcomes = new ArrayList<>();
    for (int self = 0; self < 3; self++) {
      BareSite site = sites.get(self);
      Outcome ending = endings.get(self);
      Consumer<Outcome> end =
          ending.status() == 0
              ? site.wiring.course::onRanksFinished
              : site.wiring.course::onRankFailed;
      site.connect(addresses);
      site.network.after(
          Duration.ofNanos(1000L * random.nextInt(LATEST_END_MICROS)), () -> end.accept(ending));
      outcomes.add(
          site.wiring.milestones.report.thenApplyAsync(
              report -> {
                site.close();
                return report.outcome();
              },
              task -> Daemons.start("exit", task)));
    }
    assertThat(CompletableFuture.allOf(outcomes.toArray(CompletableFuture<?>[]::new)))
        .as("seed %d, endings %s, log %s", SEED, endings, log)
        .succeedsWithin(Duration.ofSeconds(30));
    return outcomes.stream().map(CompletableFuture::join).toList();
  }

  private List<Outcome> someEndings() {
    return random.ints(3, 0, 4).mapToObj(die -> die == 0 ? FAILURE : Outcome.SUCCESS).toList();
  }

  @Test
  void separateWorldsKeepTheirOwnOutcomesAndTellOnlyOfFailures() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      List<Outcome> endings = someEndings();
      assertThat(play(true, endings)).isEqualTo(endings);
      assertThat(log).allMatch(line -> line.endsWith(FAILURE.message()));
    }
  }

  @Test
  void theSitesOfOneJobEndAlike() throws IOException {
    // A site that fails waits only briefly for links, so the slow first ones get a round without.
    List<Outcome> successes = Collections.nCopies(3, Outcome.SUCCESS);
    assertThat(play(false, successes)).extracting(Outcome::status).containsOnly(0);
    for (int round = 0; round < ROUNDS; round++) {
      List<Outcome> endings = someEndings();
      assertThat(play(false, endings))
          .extracting(Outcome::status)
          .containsOnly(endings.contains(FAILURE) ? FAILURE.status() : 0);
      assertThat(log).isEmpty();
    }
  }
}
