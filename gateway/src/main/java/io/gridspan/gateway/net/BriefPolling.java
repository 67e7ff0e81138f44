package io.gridspan.gateway.net;

import io.netty.channel.SelectStrategy;
import io.netty.util.IntSupplier;
import java.util.function.LongSupplier;

/**
 * Polls for a moment before the event loop sleeps, since waking it costs as much as relaying a
 * small frame. It does so only while small frames follow each other closely: after a long wait or a
 * large chunk, the core is better left to others.
 */
final class BriefPolling implements SelectStrategy {
  static final long POLL_NS = 80_000;

  private final LongSupplier clockNs;
  private long lastReturnNs;

  BriefPolling(LongSupplier clockNs) {
    this.clockNs = clockNs;
    this.lastReturnNs = clockNs.getAsLong() - POLL_NS;
  }

  @Override
  @SuppressWarnings("ThreadPriorityCheck") // Ranks and other gateways may share this core.
  public int calculateStrategy(IntSupplier readyNow, boolean hasTasks) throws Exception {
    if (hasTasks) {
      return readyNow.get();
    }
    long startNs = clockNs.getAsLong();
    long nowNs = startNs;
    int ready = 0;
    if (startNs - lastReturnNs < POLL_NS) {
      while (ready == 0 && nowNs - startNs < POLL_NS) {
        Thread.yield();
        ready = readyNow.get();
        nowNs = clockNs.getAsLong();
      }
    }
    lastReturnNs = nowNs;
    return ready > 0 ? ready : SELECT;
  }
}
