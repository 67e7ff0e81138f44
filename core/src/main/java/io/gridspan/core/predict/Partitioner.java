package io.gridspan.core.predict;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import java.util.ArrayList;
import java.util.Arrays;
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

  /** Fills one site after the other, always with the rank that is most tied to it so far. */
  private int[] grow(int seed, int firstSite) {
    int[] siteOfRank = new int[gain.length];
    for (int turn = 0; turn < sites.count(); turn++) {
      int site = (firstSite + turn) % sites.count();
      int next = (site + 1) % sites.count();
      NavigableSet<Integer> free = byGain();
      Arrays.fill(gain, 0);
      if (turn == 0) {
        Arrays.fill(siteOfRank, -1);
        gain[seed] = 1;
      }
      IntStream.range(0, gain.length).filter(rank -> siteOfRank[rank] < 0).forEach(free::add);
      for (int count = 0; count < sites.get(site).ranks(); count++) {
        int rank = free.pollFirst();
        siteOfRank[rank] = site;
        graph.eachEdge(rank, (edge, other) -> change(free, other, graph.cost(edge, site, next)));
      }
    }
    return siteOfRank;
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

  /** Does nothing if the rank is not in the set. */
  private void change(NavigableSet<Integer> ranks, int rank, double more) {
    effort++;
    if (ranks.remove(rank)) {
      gain[rank] += more;
      ranks.add(rank);
    }
  }

  private NavigableSet<Integer> byGain() {
    return new TreeSet<>(
        Comparator.<Integer>comparingDouble(rank -> -gain[rank]).thenComparingInt(rank -> rank));
  }
}
