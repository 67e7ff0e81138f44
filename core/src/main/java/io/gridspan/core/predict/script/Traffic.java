package io.gridspan.core.predict.script;

import java.util.Arrays;

/** How much ranks send to each other, as a list of edges. A pair of ranks may have several. */
public final class Traffic {
  public static final int MAX_EDGES = 1 << 21;

  /** Each member of a communicator is tied to so many of the next ones. */
  private static final int TIES = 16;

  private int[] ends = new int[0];
  private double[] amounts = new double[0];
  private int edges;
  private boolean isComplete = true;

  /** What comes in a row for one pair takes one edge. */
  public void add(int from, int to, double messages, double bytes) {
    if (from == to) {
      return;
    }
    if (edges == 0 || from(edges - 1) != from || to(edges - 1) != to) {
      if (edges == MAX_EDGES) {
        isComplete = false;
        return;
      }
      if (2 * edges == ends.length) {
        ends = Arrays.copyOf(ends, Math.max(16, 2 * ends.length));
        amounts = Arrays.copyOf(amounts, ends.length);
      }
      ends[2 * edges] = from;
      ends[2 * edges++ + 1] = to;
    }
    amounts[2 * edges - 2] += messages;
    amounts[2 * edges - 1] += bytes;
  }

  /** Spreads the collectives of one communicator over edges among its ranks. */
  void addTeam(int[] ranks, long calls, double bytes) {
    int ties = Math.min(TIES, ranks.length - 1);
    for (int place = 0; place < ranks.length; place++) {
      for (int distance = 1; distance <= ties; distance++) {
        int other = ranks[(place + distance) % ranks.length];
        add(ranks[place], other, (double) calls / ties, bytes / ranks.length / ties);
      }
    }
  }

  /** False if there were more edges than it holds. */
  public boolean isComplete() {
    return isComplete;
  }

  public int edges() {
    return edges;
  }

  public int from(int edge) {
    return ends[2 * edge];
  }

  public int to(int edge) {
    return ends[2 * edge + 1];
  }

  public double messages(int edge) {
    return amounts[2 * edge];
  }

  public double bytes(int edge) {
    return amounts[2 * edge + 1];
  }
}
