package io.gridspan.gateway.wire;

import io.gridspan.core.job.LinkSizes;

/**
 * Credit that a gateway gives its ranks beyond their own spare amounts, so that they can fill a
 * long fast link. It grows with the product of each link's rate and round trip.
 */
final class Reserve {
  private static final int PRODUCTS_PER_LINK = 16;
  private static final long MAX_BYTES = 1L << 30;

  private final long maxPerLink;
  private final long[] incoming;
  private final long[] eitherWay;
  private final long[] given;
  private long queueBytes;

  Reserve(int sites) {
    maxPerLink = MAX_BYTES / Math.max(1, sites - 1);
    incoming = new long[sites];
    eitherWay = new long[sites];
    given = new long[sites];
  }

  void onProduct(int site, long bytes, boolean isIncoming) {
    long product = Math.min(bytes, MAX_BYTES);
    incoming[site] = Math.max(incoming[site], isIncoming ? product : 0);
    long before = poolFor(eitherWay[site]);
    eitherWay[site] = Math.max(eitherWay[site], product);
    // A grant raises both of a sender's accounts, and headers need room too.
    queueBytes += 4 * (poolFor(eitherWay[site]) - before);
  }

  /** What the grants of both ends may add to any queue. */
  long queueBytes() {
    return queueBytes;
  }

  /** For a sender at a site, who has so much and could use so much. */
  int grant(int site, long held, long wanted) {
    long useful = Math.min(wanted, LinkSizes.PRODUCTS_PER_SENDER * incoming[site]) - held;
    // At most half of what is left, so that the first to ask does not get it all.
    long bytes = Math.min(useful, (poolFor(incoming[site]) - given[site]) / 2);
    if (bytes <= held / 8) {
      return 0;
    }
    given[site] += bytes;
    return (int) bytes;
  }

  private long poolFor(long product) {
    return Math.min(PRODUCTS_PER_LINK * product, maxPerLink);
  }
}
