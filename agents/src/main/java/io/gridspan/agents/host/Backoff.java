package io.gridspan.agents.host;

import java.util.concurrent.ThreadLocalRandom;

/** Pauses between attempts that double up to a limit, and differ between those who wait. */
public final class Backoff {
  private final long firstMs;
  private final long longestMs;
  private long nextMs;

  public Backoff(long firstMs, long longestMs) {
    this.firstMs = firstMs;
    this.longestMs = longestMs;
    nextMs = firstMs;
  }

  /** For an agent's requests, which a user may be waiting for. */
  public static Backoff ofAgent() {
    return new Backoff(100, 3000);
  }

  public long nextMillis() {
    long pauseMs = ThreadLocalRandom.current().nextLong(nextMs / 2, nextMs);
    nextMs = Math.min(longestMs, nextMs * 2);
    return pauseMs;
  }

  public boolean isFirst() {
    return nextMs == firstMs;
  }

  public void reset() {
    nextMs = firstMs;
  }
}
