package io.gridspan.core.job;

/** The sizes that gateways work by, and that a probe's advice and a prediction must reckon with. */
public final class LinkSizes {
  /**
   * A path is long from here on. Below, one TCP stream fills it and gathers speed within moments.
   */
  public static final long LONG_ROUND_TRIP_NS = 4_000_000;

  /** What one stream can keep in flight under Linux's default limits, with a third to spare. */
  public static final double BYTES_PER_STREAM = 1.6e6;

  /** One of them is for small frames. */
  public static final int MOST_STREAMS = 33;

  /** The sender holds back a quarter, and compression lets several times the product through. */
  public static final int PRODUCTS_PER_SENDER = 4;

  private static final long MIB = 1 << 20;
  public static final long MAX_ALLOWANCE = 32 * MIB;
  private static final long MIN_ALLOWANCE = 2048;
  private static final long MIN_SITE_BYTES = 96 * MIB;

  private LinkSizes() {}

  /** What each rank of a site with so many may grant its senders beyond their allowance. */
  public static long spare(long ranks) {
    return Math.max(MIN_SITE_BYTES, ranks * MIB) / ranks / 2;
  }

  /** What each remote rank may at first send to each rank of such a site. */
  public static long allowance(long ranks, long remoteRanks) {
    return Math.max(MIN_ALLOWANCE, Math.min(MAX_ALLOWANCE, spare(ranks) / remoteRanks));
  }
}
