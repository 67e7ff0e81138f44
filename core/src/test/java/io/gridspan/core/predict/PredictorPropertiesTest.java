package io.gridspan.core.predict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gridspan.core.FileTrees;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.core.predict.replay.Grid;
import io.gridspan.core.predict.script.Traffic;
import io.gridspan.core.probe.Fit;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.core.probe.ProbedPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PredictorPropertiesTest {
  private static Sites anySites(Random random, int mostRanks) {
    return Sites.parse(
        IntStream.range(0, 2 + random.nextInt(3))
            .mapToObj(site -> "s" + site + ":" + (1 + random.nextInt(mostRanks)))
            .toArray(String[]::new));
  }

  private static List<Integer> shuffled(int count, Random random) {
    List<Integer> numbers = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(numbers, random);
    return numbers;
  }

  private static Placement anyPlacement(Sites sites, Random random) {
    Placement inOrder = Placement.inOrder(sites);
    return Placement.of(
        sites, shuffled(sites.totalRanks(), random).stream().mapToInt(inOrder::siteOf).toArray());
  }

  private static double cost(Graph graph, Placement placement) {
    return graph.cost(
        IntStream.range(0, placement.sites().totalRanks()).map(placement::siteOf).toArray());
  }

  @Property(seed = "1", tries = 80)
  void agreesWithPlainArithmeticAndSuggestsNothingSlower(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Sites sites = anySites(random, 3);
    Placement placement = anyPlacement(sites, random);
    Fit latency = new Fit(RandomJob.LATENCY / 1e6, 0, 0, 0, 0);
    Path folder = Files.createTempDirectory("predict");
    try {
      Recording job = new Recording(folder, sites.totalRanks());
      double seconds = new RandomJob(job, placement, random).seconds();
      Prediction plain = job.predict(placement, latency, 100_000);
      assertThat(plain.expected().seconds()).isCloseTo(seconds, within(1e-9));
      assertThat(plain.oneSiteSeconds()).isCloseTo(plain.recordedSeconds(), within(1e-9));
      assertThat(plain.notes()).allMatch(note -> note.contains("compression"));

      Prediction slow = job.predict(placement, Recording.SLOW, 100_000);
      Prediction inOrder = job.predict(Placement.inOrder(sites), Recording.SLOW, 100_000);
      Placement suggested = Placement.parse(slow.suggested().placement(), sites);
      assertThat(slow.expected().seconds()).isGreaterThan(seconds - 1e-9);
      assertThat(slow.suggested().seconds())
          .isLessThan(slow.expected().seconds() + 1e-8)
          .isLessThan(inOrder.expected().seconds() + 1e-8);
      assertThat(job.predict(suggested, Recording.SLOW, 100_000).expected())
          .isEqualTo(slow.suggested());
    } finally {
      FileTrees.delete(folder);
    }
  }

  @Property(seed = "2", tries = 600)
  void findsHiddenGroupsAndNeverCutsMore(@ForAll long seed) {
    Random random = new Random(seed);
    Sites sites = anySites(random, 12);
    Placement hidden = anyPlacement(sites, random);
    Traffic traffic = new Traffic();
    for (int from = 0; from < sites.totalRanks(); from++) {
      for (int to = 0; to < from; to++) {
        boolean together = hidden.siteOf(from) == hidden.siteOf(to);
        traffic.add(from, to, 1, together ? 1_000_000 : random.nextInt(100));
      }
    }
    Graph graph = graph(traffic, sites, Recording.probe(sites, Recording.SLOW));
    Placement given = anyPlacement(sites, random);

    assertThat(cost(graph, new Partitioner(graph, sites).improve(given)))
        .isLessThanOrEqualTo(cost(graph, given))
        .isLessThan(1);
  }

  @Test
  void cutsAShuffledMeshAcrossItsShortSide() {
    Sites sites = Sites.parse("a:128", "b:128");
    List<Integer> rankAt = shuffled(256, new Random(3));
    Traffic traffic = new Traffic();
    for (int cell = 0; cell < 256; cell++) {
      traffic.add(rankAt.get(cell), rankAt.get(cell % 8 == 7 ? cell : cell + 1), 1, 1e6);
      traffic.add(rankAt.get(cell), rankAt.get(cell >= 248 ? cell : cell + 8), 1, 1e6);
    }
    Graph graph = graph(traffic, sites, Recording.probe(sites, Recording.SLOW));

    assertThat(cost(graph, new Partitioner(graph, sites).improve(Placement.inOrder(sites))))
        .isCloseTo(8, within(1e-9));
  }

  @Test
  void putsTheHeaviestTrafficOnTheFastestLink() {
    Sites sites = Sites.parse("a:1", "b:1", "c:1");
    ProbeResult slow = Recording.probe(sites, Recording.SLOW);
    List<ProbedPath> paths = new ArrayList<>(slow.paths());
    paths.add(0, new ProbedPath("a", "c", new Fit(0.001, 1e-9, 0, 0, 1e9), List.of()));
    Traffic traffic = new Traffic();
    traffic.add(0, 1, 1, 1e9);
    traffic.add(1, 2, 1, 1e3);
    Graph graph = graph(traffic, sites, ProbeResult.of(slow.sites(), paths));

    assertThat(new Partitioner(graph, sites).improve(Placement.inOrder(sites)).ranksOf(1))
        .containsExactly(2);
  }

  private static Graph graph(Traffic traffic, Sites sites, ProbeResult probe) {
    return new Graph(traffic, sites.totalRanks(), new Grid(probe, sites), false);
  }
}
