package io.gridspan.agents.site;

/** Pauses between attempts that grow to a few seconds, and differ between agents. */
final class Backoff {
  private static final long FIRST_MS = 100;
  private static final long LONGEST_MS = 3000;

  private long nextMs = FIRST_MS;

  long nextMillis() {
    long pauseMs = nextMs / 2 + (long) (Math.random() * nextMs / 2);
    nextMs = Math.min(LONGEST_MS, nextMs * 2);
    return pauseMs;
  }

  boolean isFirst() {
    return nextMs == FIRST_MS;
  }

  void reset() {
    nextMs = FIRST_MS;
  }
}
