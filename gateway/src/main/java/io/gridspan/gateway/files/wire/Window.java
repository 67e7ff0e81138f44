package io.gridspan.gateway.files.wire;

/**
 * How many bytes may be under way to a proxy: a quarter more than its link holds. TCP left to
 * itself overfills the path's queue, which delays the job's messages and makes it send a fifth
 * twice.
 */
final class Window {
  private static final long LEAST_BYTES = 1 << 20;

  /** Fills 1 Gbit/s at a round trip of 130 ms. */
  private static final long MOST_BYTES = 16 << 20;

  private static final double GAIN = 1.25;

  /** A window leaves in so many bursts a round trip. */
  private static final int BURSTS = 8;

  /** A rate counts for one to two periods of so many round trips. */
  private static final int TRIPS_PER_PERIOD = 16;

  /** After a pause this long, the path may be another. */
  private static final long PAUSE_NS = 10_000_000_000L;

  /** When a request left, how much had been answered by then, and how long the last of it took. */
  record Start(long nanos, long answeredBytes, long tripBeforeNs) {}

  private long underWay;
  private long answered;
  private long lastAnswerNs;
  private long tripNs;
  private long leastTripNs = Long.MAX_VALUE;
  private long periodStartNs;
  private double bestRate;
  private double bestRateBefore;

  /** When all that has been sent would have left at an even pace. */
  private long pacedNs;

  boolean hasRoom(long nowNs) {
    return underWay < bytes() && pauseNs(nowNs) == 0;
  }

  /**
   * How long the next request must wait, to spread the window over a round trip. After a lost
   * packet all answers come at once, and a whole window sent at once would lose the next.
   */
  long pauseNs(long nowNs) {
    return tripNs == 0 ? 0 : Math.max(0, pacedNs - nowNs - leastTripNs / BURSTS);
  }

  private long bytes() {
    double holds = Math.max(bestRate, bestRateBefore) * (double) leastTripNs;
    return Math.max(LEAST_BYTES, Math.min(MOST_BYTES, (long) (GAIN * holds)));
  }

  Start onSent(long bytes, long nowNs) {
    if (underWay == 0 && nowNs - lastAnswerNs > PAUSE_NS) {
      leastTripNs = Long.MAX_VALUE;
      bestRate = 0;
      bestRateBefore = 0;
      tripNs = 0;
    }
    if (tripNs > 0) {
      long share = (long) ((double) leastTripNs * (double) bytes / (double) bytes());
      pacedNs = Math.max(pacedNs, nowNs) + share;
    } else {
      pacedNs = nowNs;
    }
    underWay += bytes;
    return new Start(nowNs, answered, tripNs);
  }

  void onAnswered(Start start, long bytes, long nowNs) {
    underWay -= bytes;
    answered += bytes;
    lastAnswerNs = nowNs;
    tripNs = Math.max(1, nowNs - start.nanos());
    leastTripNs = Math.min(leastTripNs, tripNs);
    if (nowNs - periodStartNs > TRIPS_PER_PERIOD * tripNs) {
      periodStartNs = nowNs;
      bestRateBefore = bestRate;
      bestRate = 0;
    }
    // Answers that a lost packet held up come in a burst, faster than their requests could leave.
    long elapsedNs = Math.max(tripNs, start.tripBeforeNs());
    bestRate = Math.max(bestRate, (double) (answered - start.answeredBytes()) / (double) elapsedNs);
  }
}
