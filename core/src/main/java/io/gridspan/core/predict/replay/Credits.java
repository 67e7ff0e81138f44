package io.gridspan.core.predict.replay;

import io.gridspan.core.job.LinkSizes;
import io.gridspan.core.probe.Fit;
import java.util.HashMap;
import java.util.Map;

/**
 * What each sender may have unmatched at a receiver of another site. It follows the flow control of
 * docs/rank-protocol.md, but senders do not compete for a receiver's spare amount.
 */
final class Credits {
  private static final long ENVELOPE_BYTES = 64;
  private static final long MAX_GRANTED = 256 << 20;

  private final Network network;
  private final Map<Long, Long> unmatched = new HashMap<>();
  private final Map<Long, Long> raised = new HashMap<>();

  Credits(Network network) {
    this.network = network;
  }

  /** The length of the largest message that may go now; negative if none may. */
  long available(int from, int to) {
    long used = unmatched.getOrDefault(Network.pair(from, to), 0L);
    return allowance(from, to) - used - ENVELOPE_BYTES;
  }

  void spend(int from, int to, long bytes) {
    change(from, to, bytes + ENVELOPE_BYTES);
  }

  void repay(int from, int to, long bytes) {
    change(from, to, -bytes - ENVELOPE_BYTES);
  }

  /** A receiver hears that a sender ran dry at a message of this length. */
  void raise(int from, int to, long bytes) {
    Fit fit = network.fit(from, to);
    double product = 2 * fit.latencySeconds() * fit.streamBytesPerSecond();
    long spare = LinkSizes.spare(ranksBeside(to));
    long most =
        Math.max(
            Math.min(LinkSizes.MAX_ALLOWANCE, firstAllowance(to) + spare / 2),
            (long) Math.min(MAX_GRANTED, LinkSizes.PRODUCTS_PER_SENDER * product));
    long wanted = 2 * Math.max(allowance(from, to), Math.min(bytes, MAX_GRANTED));
    raised.put(Network.pair(from, to), Math.min(wanted, most));
  }

  private void change(int from, int to, long bytes) {
    unmatched.merge(
        Network.pair(from, to), bytes, (old, more) -> old + more == 0 ? null : old + more);
  }

  private long allowance(int from, int to) {
    Long granted = raised.get(Network.pair(from, to));
    return granted == null ? firstAllowance(to) : granted;
  }

  private long firstAllowance(int to) {
    return LinkSizes.allowance(ranksBeside(to), network.sites.totalRanks() - ranksBeside(to));
  }

  private int ranksBeside(int rank) {
    return network.sites.get(network.siteOf(rank)).ranks();
  }
}
