package io.gridspan.core.predict;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Seeks the placement that costs least on the links, with each site's size fixed. It starts from a
 * given one and from some that are grown around one rank, and improves each by Kernighan and Lin's
 * exchanges between two sites at a time. The same input gives the same result.
 */
final class Partitioner {
  private static final int MAX_GROWN = 16;
  private static final int FREE = -1;

  /** Visits of ranks and edges, after which it keeps the best that it has. */
  private static final long MAX_EFFORT = 20_000_000;

  /** A gain below this share of the cost is rounding. */
  private static final double NOISE = 1e-9;

  private final Graph graph;
  private final Sites sites;
  private final double[] gain;
  private long effort;

  Partitioner(Graph graph, Sites sites) {
    this.graph = graph;
    this.sites = sites;
    gain = new double[sites.totalRanks()];
  }

  /** Never costs more than the given one. */
  Placement improve(Placement given) {
    int[] best = IntStream.range(0, gain.length).map(given::siteOf).toArray();
    double least = refine(best);
    Random random = new Random(1);
    for (int grown = 0; grown < MAX_GROWN && effort < MAX_EFFORT && least > 0; grown++) {
      int[] other = grow(grown == 0 ? 0 : random.nextInt(gain.length), grown % sites.count());
      double cost = refine(other);
      if (cost < least * (1 - NOISE)) {
        best = other;
        least = cost;
      }
    }
    return Placement.of(sites, best);
  }

  /** Fills one site after the other. Of sites that suit equally, the first from firstSite wins. */
  private int[] grow(int seed, int firstSite) {
    int[] siteOfRank = new int[gain.length];
    Arrays.fill(siteOfRank, FREE);
    List<Integer> empty = new ArrayList<>(IntStream.range(0, sites.count()).boxed().toList());
    Collections.rotate(empty, -firstSite);
    while (empty.size() > 1) {
      Arrays.fill(gain, 0);
      gain[seed] = Double.MIN_VALUE;
      fillOne(siteOfRank, empty);
    }
    Arrays.setAll(siteOfRank, rank -> siteOfRank[rank] == FREE ? empty.get(0) : siteOfRank[rank]);
    return siteOfRank;
  }

  /**
   * Grows a group of free ranks, always by the one that is most tied to it, and gives it to the
   * empty site at whose size it is least tied to the rest. So a close group gets a site of its
   * size.
   */
  private void fillOne(int[] siteOfRank, List<Integer> empty) {
    NavigableSet<Integer> free = byGain();
    IntStream.range(0, gain.length).filter(rank -> siteOfRank[rank] == FREE).forEach(free::add);
    int[] group = new int[empty.stream().mapToInt(this::size).max().orElseThrow()];
    double[] cutAt = new double[group.length + 1];
    for (int count = 0; count < group.length; count++) {
      int rank = free.pollFirst();
      double[] cut = {cutAt[count] - gain[rank]};
      graph.eachEdge(
          rank,
          (edge, other) -> {
            double tie = graph.cost(edge, empty.get(0), empty.get(1));
            cut[0] += change(free, other, tie) ? tie : 0;
          });
      group[count] = rank;
      cutAt[count + 1] = cut[0];
    }
    Integer site = Collections.min(empty, Comparator.comparingDouble(one -> cutAt[size(one)]));
    empty.remove(site);
    Arrays.stream(group, 0, size(site)).forEach(rank -> siteOfRank[rank] = site);
  }

  private int size(int site) {
    return sites.get(site).ranks();
  }

  /** Returns the cost that is left. */
  private double refine(int[] siteOfRank) {
    double cost = graph.cost(siteOfRank);
    boolean improved = true;
    while (improved && cost > 0) {
      improved = false;
      for (int one = 0; one < sites.count(); one++) {
        for (int other = 0; other < one && effort < MAX_EFFORT; other++) {
          improved |= exchange(siteOfRank, one, other, cost * NOISE);
        }
      }
      cost = graph.cost(siteOfRank);
      effort += graph.size();
    }
    return cost;
  }

  /** Moves the best rank each way until a site has none left, and keeps the best beginning. */
  private boolean exchange(int[] siteOfRank, int one, int other, double noise) {
    List<NavigableSet<Integer>> unmoved = List.of(byGain(), byGain());
    for (int rank = 0; rank < gain.length; rank++) {
      int site = siteOfRank[rank];
      if (site == one || site == other) {
        gain[rank] = gainOfMove(siteOfRank, rank, one + other - site);
        unmoved.get(site == one ? 0 : 1).add(rank);
      }
    }
    List<Integer> moved = new ArrayList<>();
    double total = 0;
    double bestTotal = 0;
    int kept = 0;
    while (!unmoved.get(0).isEmpty() && !unmoved.get(1).isEmpty()) {
      int lead = gain[unmoved.get(0).first()] >= gain[unmoved.get(1).first()] ? 0 : 1;
      for (int side : new int[] {lead, 1 - lead}) {
        int rank = unmoved.get(side).pollFirst();
        total += gain[rank];
        moved.add(rank);
        siteOfRank[rank] = side == 0 ? other : one;
        graph.eachEdge(
            rank,
            (edge, neighbour) -> {
              double twice = 2 * graph.cost(edge, one, other);
              change(unmoved.get(side), neighbour, twice);
              change(unmoved.get(1 - side), neighbour, -twice);
            });
      }
      if (total > bestTotal + noise) {
        bestTotal = total;
        kept = moved.size();
      }
    }
    for (int rank : moved.subList(kept, moved.size())) {
      siteOfRank[rank] = one + other - siteOfRank[rank];
    }
    effort += gain.length;
    return kept > 0;
  }

  private double gainOfMove(int[] siteOfRank, int rank, int to) {
    double[] sum = {0};
    graph.eachEdge(
        rank,
        (edge, neighbour) ->
            sum[0] +=
                graph.cost(edge, siteOfRank[rank], siteOfRank[neighbour])
                    - graph.cost(edge, to, siteOfRank[neighbour]));
    return sum[0];
  }

  /** Does nothing, and returns false, if the rank is not in the set. */
  private boolean change(NavigableSet<Integer> ranks, int rank, double more) {
    effort++;
    if (!ranks.remove(rank)) {
      return false;
    }
    gain[rank] += more;
    return ranks.add(rank);
  }

  private NavigableSet<Integer> byGain() {
    return new TreeSet<>(
        Comparator.<Integer>comparingDouble(rank -> -gain[rank]).thenComparingInt(rank -> rank));
  }
}
