package io.gridspan.gateway.wire;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Counts whose bytes wait in a gateway's queues. Flow control bounds an honest guest's; this finds
 * the one that ignores it, before it fills a queue and the next fixed rank takes the blame.
 */
final class GuestQuota {
  static final long PER_GUEST_BYTES = 32 << 20;

  /** Above this, each guest gets only a fair part. */
  private static final long ALL_GUESTS_BYTES = 256 << 20;

  private static final long FAIR_BYTES = 1 << 20;

  /** What keeping count of a frame takes. */
  private static final int ENTRY_BYTES = 48;

  private record Entry(int guest, int cost, long end) {}

  /** The guests' frames in one queue, which is taken to empty in order. */
  static final class Share {
    private final FrameTarget queue;
    private final ArrayDeque<Entry> entries = new ArrayDeque<>();
    private long everQueued;
    private long cost;

    Share(FrameTarget queue) {
      this.queue = queue;
    }

    /** For every frame, whoever sent it. */
    void onQueued(int size) {
      everQueued += size;
    }
  }

  private final Map<Integer, Long> byGuest = new HashMap<>();
  private final Set<Share> inUse = new HashSet<>();
  private long total;

  /** Notes a frame that is about to be queued, unless its sender has no room for it. */
  boolean charge(Share share, int guest, int size) {
    settle(share);
    if (isOver(guest)) {
      List.copyOf(inUse).forEach(this::settle);
      if (isOver(guest)) {
        return false;
      }
    }
    Entry entry = new Entry(guest, size + ENTRY_BYTES, share.everQueued + size);
    share.entries.add(entry);
    inUse.add(share);
    count(share, guest, entry.cost());
    return true;
  }

  /** Forgets the frames that have left the queue, and returns the cost of the others. */
  long settle(Share share) {
    long left = share.everQueued - share.queue.queuedBytes();
    while (!share.entries.isEmpty() && share.entries.element().end() <= left) {
      Entry gone = share.entries.remove();
      count(share, gone.guest(), -gone.cost());
    }
    if (share.entries.isEmpty()) {
      inUse.remove(share);
    }
    return share.cost;
  }

  private boolean isOver(int guest) {
    return byGuest.getOrDefault(guest, 0L)
        > (total > ALL_GUESTS_BYTES ? FAIR_BYTES : PER_GUEST_BYTES);
  }

  private void count(Share share, int guest, long cost) {
    byGuest.merge(guest, cost, (before, more) -> before + more == 0 ? null : before + more);
    share.cost += cost;
    total += cost;
  }
}
