package io.gridspan.gateway.compress;

/**
 * What a byte of data costs on a link, in nanoseconds. The network and the processors work side by
 * side, so the slower of the two sets the pace.
 */
public final class LinkCost {
  /** TLS and TCP on a current core, until the link has been timed. */
  private static final double USUAL_SEND_NS = 0.3;

  /** Expanding takes about this share of the time that compressing took. */
  private static final double EXPAND_SHARE = 0.4;

  /**
   * Time that the link hides is still taken from the ranks, so of two close plans the faster wins.
   */
  private static final double HIDDEN_WEIGHT = 0.8;

  /** Sparing a shared network seven eighths of the bytes is worth some processor time. */
  private static final double HIGH_YIELD = 1.0 / 8;

  /** TCP sends at most about this many times as fast as it has seen the path deliver. */
  private static final double TCP_HEADROOM = 3;

  /**
   * A long memory: the true cost never changes, but cold code and busy cores hide it for a while.
   */
  private final RecentMinimum sendNs = new RecentMinimum(128, USUAL_SEND_NS);

  private final RecentMinimum networkNs = new RecentMinimum(3, 0);

  /** What the rate of a long path says of the network's time; 0 on a short one. */
  private double pathNs;

  /** This gateway took so long to encrypt some bytes and hand them to the kernel. */
  public void onSent(int bytes, long elapsedNs) {
    sendNs.add((double) elapsedNs / bytes);
  }

  /** The other gateway waited so long for some bytes that were already on their way. */
  public void onArrival(long bytes, long waitedNs) {
    networkNs.add((double) waitedNs / bytes);
  }

  /** A long path has carried so much, which is all that it can if it was full. */
  public void onRate(double bytesPerNs, boolean full) {
    pathNs = bytesPerNs > 0 ? 1 / (bytesPerNs * (full ? 1 : TCP_HEADROOM)) : 0;
  }

  double uncompressed() {
    return compressed(1, 0);
  }

  /**
   * The cost of a byte that is compressed first.
   *
   * @param kept the compressed size over the original size
   * @param compressNs the time to compress one byte
   */
  double compressed(double kept, double compressNs) {
    double codecNs = compressNs * (1 + EXPAND_SHARE) * (kept <= HIGH_YIELD ? 0.5 : 1);
    // Receiving costs the other gateway about what sending costs this one.
    double transportNs = 2 * Math.max(sendNs.get(), USUAL_SEND_NS);
    double linkNs = kept * Math.max(networkNs.get(), pathNs) + HIDDEN_WEIGHT * compressNs;
    return Math.max(linkNs, kept * transportNs + codecNs);
  }
}
