package io.gridspan.tests.support;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Polls for what another process does. */
public final class Await {
  private static final Duration PAUSE = Duration.ofMillis(25);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(250);

  private Await() {}

  /** Returns whether the condition came to hold in time. */
  public static boolean until(Duration limit, BooleanSupplier condition) {
    return poll(limit, PAUSE, condition);
  }

  /** Asks ever less often, where asking takes a processor from what is waited for. */
  public static boolean sparingly(Duration limit, BooleanSupplier condition) {
    return poll(limit, LONGEST_PAUSE, condition);
  }

  private static boolean poll(Duration limit, Duration longestPause, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      long waitedNs = System.nanoTime() - start;
      if (waitedNs > limit.toNanos()) {
        return false;
      }
      LockSupport.parkNanos(Math.min(PAUSE.toNanos() + waitedNs / 8, longestPause.toNanos()));
    }
    return true;
  }
}
