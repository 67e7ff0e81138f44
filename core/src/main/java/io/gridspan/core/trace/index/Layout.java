package io.gridspan.core.trace.index;

/**
 * Where things lie in the tables. Each array has one more entry, for the end of the last.
 *
 * @param firstLane by timeline
 * @param firstCall by lane
 * @param firstMark by region
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too long to box.
record Layout(long[] firstLane, long[] firstCall, long[] firstMark) {
  int lanes(int timeline) {
    return (int) (firstLane[timeline + 1] - firstLane[timeline]);
  }

  /** The lane may be one past the timeline's last. */
  long firstCall(int timeline, int lane) {
    return firstCall[(int) firstLane[timeline] + lane];
  }
}
