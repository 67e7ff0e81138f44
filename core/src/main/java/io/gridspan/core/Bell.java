package io.gridspan.core;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Wakes a thread that looks for work. No ring is lost, and several count as one. */
public final class Bell {
  private final Semaphore rings = new Semaphore(0);

  public void ring() {
    rings.release();
  }

  /** Returns at once if it has rung since the last wait. */
  public void await(Duration limit) throws InterruptedException {
    if (rings.tryAcquire(limit.toMillis(), TimeUnit.MILLISECONDS)) {
      rings.drainPermits();
    }
  }

  public void await() throws InterruptedException {
    rings.acquire();
    rings.drainPermits();
  }
}
