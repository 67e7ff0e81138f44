package io.gridspan.gateway.path;

import io.gridspan.core.job.LinkSizes;

/** How many TCP streams a link needs: one for small frames, and enough others to fill the path. */
public final class StreamCount {
  public static final int LEAST = 2;
  public static final int MOST = LinkSizes.MOST_STREAMS;

  /** What a gateway's links may have together, beyond the least for each. */
  private static final int PER_GATEWAY = 128;

  /** 1 Gbit/s. A stream takes many round trips to become useful, so they are opened in advance. */
  private static final double ASSUMED_BYTES_PER_NS = 0.125;

  /**
   * Rates are measured somewhat high, and a stream that opens late holds up its first transfers.
   */
  private static final double PROOF_OF_FASTER = 1.4;

  private StreamCount() {}

  /** The most for each link of a job with so many sites. */
  public static int limit(int sites) {
    return Math.min(MOST, Math.max(LEAST, PER_GATEWAY / Math.max(1, sites - 1)));
  }

  /**
   * The number for one direction of a link.
   *
   * @param restarts whether TCP starts again from ten segments after a pause. Only more streams
   *     then make the first round trips carry more
   */
  public static int wanted(PathMeter meter, boolean restarts) {
    if (!meter.isLong() || !meter.isSounded()) {
      return LEAST;
    }
    boolean isFaster = meter.bytesPerNs() > PROOF_OF_FASTER * ASSUMED_BYTES_PER_NS;
    double product = (isFaster ? meter.bytesPerNs() : ASSUMED_BYTES_PER_NS) * meter.roundTripNs();
    return restarts
        ? MOST
        : (int) Math.min(MOST, 1 + Math.max(1, Math.round(product / LinkSizes.BYTES_PER_STREAM)));
  }
}
