package io.gridspan.gateway.net;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Passes on at most one line in ten seconds, so that strangers cannot flood the terminal. */
public final class ThrottledLog implements Consumer<String> {
  private static final long INTERVAL_NS = TimeUnit.SECONDS.toNanos(10);

  private final Consumer<String> log;
  private final LongSupplier clockNs;
  private long nextLineNs;
  private long withheld;

  public ThrottledLog(Consumer<String> log, LongSupplier clockNs) {
    this.log = log;
    this.clockNs = clockNs;
    this.nextLineNs = clockNs.getAsLong();
  }

  @Override
  public void accept(String line) {
    long nowNs = clockNs.getAsLong();
    if (nowNs - nextLineNs < 0) {
      withheld++;
      return;
    }
    log.accept(withheld == 0 ? line : line + " (and " + withheld + " more since the last report)");
    withheld = 0;
    nextLineNs = nowNs + INTERVAL_NS;
  }
}
