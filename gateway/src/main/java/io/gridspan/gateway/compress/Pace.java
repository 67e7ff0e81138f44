package io.gridspan.gateway.compress;

/**
 * How much slower than nominal one method runs here. Cold code and a shared core only ever add
 * time, so the least of the recent timings counts, and a verdict of "too slow" is tested again.
 */
final class Pace {
  private static final int TIMINGS = 16;

  /** The JIT compiler is at work for about this many chunks, and needs them to do it. */
  private static final int COLD_CHUNKS = 64;

  /** Retrials come ever more seldom, down to one chunk in this many. */
  private static final int MAX_RETRIAL_INTERVAL = 64;

  private final RecentMinimum slowness = new RecentMinimum(TIMINGS, 1);
  private int timed;
  private int retrialInterval = 1;
  private int refused;

  double slowness() {
    return timed < COLD_CHUNKS ? Math.min(1, slowness.get()) : slowness.get();
  }

  void onTimed(double elapsedNs, double nominalNs) {
    slowness.add(elapsedNs / nominalNs);
    timed = Math.min(timed + 1, COLD_CHUNKS);
  }

  void onFastEnough() {
    retrialInterval = 1;
    refused = 0;
  }

  /**
   * Counts a chunk for which this method wins only at its nominal pace. True if it is to be tried
   * anyway.
   */
  boolean isRetrialDue() {
    if (++refused <= retrialInterval) {
      return false;
    }
    refused = 0;
    retrialInterval = Math.min(2 * retrialInterval, MAX_RETRIAL_INTERVAL);
    return true;
  }
}
