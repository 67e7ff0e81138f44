package io.gridspan.core.predict.script;

/**
 * The time that a thread has spent polling or probing since its last step. That is no work, but the
 * first part of its next wait.
 */
final class Idleness {
  /** The recorder joins polls that follow each other this closely, for so long at a time. */
  private static final double STREAK_GAP_SECONDS = 50e-6;

  private static final double JOINED_SECONDS = 10e-3;

  private final long ticksPerSecond;
  private long ticks;
  private long streakEnd;
  private double longestGap = -1;

  Idleness(long ticksPerSecond) {
    this.ticksPerSecond = ticksPerSecond;
  }

  /** The thread enters an MPI call. */
  void resume(long time) {
    if (time - streakEnd <= longestGap) {
      ticks += time - streakEnd;
    }
    longestGap = -1;
  }

  /** So many polls, which the trace has as one call, have completed nothing. */
  void polled(long entered, long left, long calls) {
    ticks += left - entered;
    streakEnd = left;
    longestGap =
        ticksPerSecond * Math.min(calls * STREAK_GAP_SECONDS, JOINED_SECONDS + STREAK_GAP_SECONDS);
  }

  long ticks() {
    return ticks;
  }

  void clear() {
    ticks = 0;
  }
}
