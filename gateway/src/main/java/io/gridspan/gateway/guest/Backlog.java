package io.gridspan.gateway.guest;

import java.util.ArrayDeque;

/**
 * How much of a stream waits for each of the ranks that share it, so that each has its own limit.
 */
final class Backlog {
  /** Bytes for one rank that follow each other in the stream. */
  private static final class Run {
    final int rank;
    long bytes;

    Run(int rank) {
      this.rank = rank;
    }
  }

  private final ArrayDeque<Run> runs = new ArrayDeque<>();
  private final long[] byRank;

  Backlog(int ranks) {
    byRank = new long[ranks];
  }

  long of(int rank) {
    return byRank[rank];
  }

  void add(int rank, int bytes) {
    if (runs.isEmpty() || runs.getLast().rank != rank) {
      runs.add(new Run(rank));
    }
    runs.getLast().bytes += bytes;
    byRank[rank] += bytes;
  }

  /** Forgets the oldest bytes. */
  void drop(long bytes) {
    while (bytes > 0) {
      Run oldest = runs.element();
      long taken = Math.min(bytes, oldest.bytes);
      oldest.bytes -= taken;
      byRank[oldest.rank] -= taken;
      bytes -= taken;
      if (oldest.bytes == 0) {
        runs.remove();
      }
    }
  }
}
