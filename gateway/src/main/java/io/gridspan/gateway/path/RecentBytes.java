package io.gridspan.gateway.path;

import java.util.ArrayDeque;

/** The sum of the amounts that lie within a span of time before the latest. */
final class RecentBytes {
  private record Amount(long bytes, long atNs) {}

  private final ArrayDeque<Amount> amounts = new ArrayDeque<>();
  private long sum;

  /** Returns the new sum. */
  long add(long bytes, long nowNs, long spanNs) {
    while (!amounts.isEmpty() && nowNs - amounts.element().atNs() >= spanNs) {
      sum -= amounts.remove().bytes();
    }
    amounts.add(new Amount(bytes, nowNs));
    sum += bytes;
    return sum;
  }
}
