package io.gridspan.gateway.wire;

import io.gridspan.core.job.LinkSizes;

/**
 * The memory that a site sets aside for what remote ranks send to its own.
 *
 * @param allowance what each remote sender starts with in each of its two accounts
 * @param spareCredit what each of the site's ranks may grant on top of that
 * @param queueLimit more than flow control ever lets pile up on the way to the site
 */
public record Budget(int allowance, int spareCredit, long queueLimit) {
  private static final long MIB = 1 << 20;

  /** What holds both ways between a portable rank and any other. */
  public static final int GUEST_ALLOWANCE = 64 * 1024;

  public static final int GUEST_SPARE = 256 * 1024;

  /** What a site's ranks may have sent to all portable ranks together. */
  private static final long TOWARDS_GUESTS_BYTES = 1024 * MIB;

  /** Collectives cross a link between the sites' first ranks, so those have enough to fill it. */
  public int spareCreditOf(boolean firstOfSite) {
    return firstOfSite ? (int) Math.max(spareCredit, LinkSizes.MAX_ALLOWANCE) : spareCredit;
  }

  public static Budget of(Endpoints endpoints, int site) {
    if (endpoints.range(site).failurePolicy() == Endpoints.LOSS_IS_ERROR) {
      long queueLimit = 8 * MIB + 2L * GUEST_ALLOWANCE * endpoints.fixed();
      return new Budget(GUEST_ALLOWANCE, GUEST_SPARE, queueLimit);
    }
    long ranks = endpoints.range(site).count();
    long remoteRanks = Math.max(1, endpoints.fixed() - ranks);
    long spare = LinkSizes.spare(ranks);
    long allowance = LinkSizes.allowance(ranks, remoteRanks);
    // Two accounts per sender, and as much again for headers and replies, which nobody pays for.
    long queueLimit = 4 * (ranks * (spare + remoteRanks * allowance) + LinkSizes.MAX_ALLOWANCE);
    if (site == Endpoints.GUESTS_SITE && endpoints.total() > endpoints.fixed()) {
      queueLimit += TOWARDS_GUESTS_BYTES;
    }
    return new Budget((int) allowance, (int) spare, queueLimit);
  }
}
