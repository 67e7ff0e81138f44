package io.gridspan.agents.worker;

/** A rank's stream, as its program sees it. */
interface Pipe {
  /** Waits while too much is unacknowledged. */
  void send(byte[] bytes) throws InterruptedException;

  /** Takes what there is, after up to {@code waitMs} for a first byte; negative means no limit. */
  byte[] receive(int room, int waitMs) throws InterruptedException;
}
