package io.gridspan.core.trace.index;

import java.util.List;

/**
 * Where the time went.
 *
 * @param rows of the regions with a call, the most inclusive time first
 * @param mpiShare from 0 to 1: the time inside MPI calls over the length of the timelines that make
 *     any
 */
public record Profile(List<Row> rows, double mpiShare) {
  /**
   * One region's calls.
   *
   * @param region its place in the trace's definitions
   * @param exclusiveSeconds during which it was the open call that had been entered last
   * @param imbalance the most inclusive time of any rank, over the mean of the ranks that have
   *     calls of any region; 1 is even
   * @param slowestRank the rank with that most time; -1 for a timeline without a rank
   */
  public record Row(
      int region,
      String name,
      long calls,
      double inclusiveSeconds,
      double exclusiveSeconds,
      double longestSeconds,
      double imbalance,
      int slowestRank) {}
}
