package io.gridspan.agents.spool;

/**
 * How long to wait before looking at a part's files again: a small share of the time for which
 * nothing has happened. Network file systems announce no changes, so there is no way but to look.
 */
public final class Pace {
  private static final long MIN_MS = 3;
  private static final long MAX_MS = 250;
  private static final int SHARE = 25;

  private volatile long lastEventNs = System.nanoTime();

  public void onEvent() {
    lastEventNs = System.nanoTime();
  }

  public long millis() {
    long quietMs = (System.nanoTime() - lastEventNs) / 1_000_000;
    return Math.max(MIN_MS, Math.min(MAX_MS, quietMs / SHARE));
  }
}
