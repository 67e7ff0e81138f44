package io.gridspan.portal.guests;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/** What all jobs' guests together may take of the portal. */
final class Capacity {
  static final int MAX_SOCKETS = 2000;
  static final long MAX_QUEUED_BYTES = 192L << 20;

  private final Semaphore sockets = new Semaphore(MAX_SOCKETS);
  private final AtomicLong queuedBytes = new AtomicLong();

  boolean hasSocket() {
    return sockets.availablePermits() > 0;
  }

  boolean takeSocket() {
    return sockets.tryAcquire();
  }

  void returnSocket() {
    sockets.release();
  }

  void addQueued(long bytes) {
    queuedBytes.addAndGet(bytes);
  }

  boolean isShortOfMemory() {
    return queuedBytes.get() > MAX_QUEUED_BYTES;
  }
}
