package io.gridspan.gateway.link;

import io.gridspan.gateway.net.Congestion;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Notices a stream whose TCP has all but stopped while the others go on, as BBR does for 0.2 s in
 * every ten, and any TCP after a time-out. What waits in it would hold up the whole link.
 */
final class Stalls {
  private static final int STALLED_SEGMENTS = 4;

  /** Below this at the best stream, a small window is the path's doing. */
  private static final int HEALTHY_SEGMENTS = 32;

  private static final int LOOKS_PER_ROUND_TRIP = 8;

  /** A window that has shrunk after a loss grows again only by being used. */
  private static final long MAX_REST_NS = 700_000_000;

  private final Map<LinkConnection, Long> sinceNs = new HashMap<>();
  private long lastLookNs = System.nanoTime();

  private boolean hasAny;

  boolean hasAny() {
    return hasAny;
  }

  /** Rests the streams that are stalled, and reports each as its rest begins. */
  void look(
      Collection<LinkConnection> streams, long roundTripNs, Consumer<LinkConnection> onStalled) {
    long nowNs = System.nanoTime();
    if (nowNs - lastLookNs < roundTripNs / LOOKS_PER_ROUND_TRIP) {
      return;
    }
    lastLookNs = nowNs;
    long[] windows = new long[streams.size()];
    int healthy = 0;
    int index = 0;
    for (LinkConnection stream : streams) {
      windows[index] = Congestion.windowSegments(stream.channel());
      // The first is the express stream, which cannot stand in for the others.
      healthy += index > 0 && windows[index] >= HEALTHY_SEGMENTS ? 1 : 0;
      index++;
    }
    hasAny = false;
    sinceNs.keySet().retainAll(streams);
    index = 0;
    for (LinkConnection stream : streams) {
      boolean stalled = windows[index++] <= STALLED_SEGMENTS && healthy > 0;
      if (stalled) {
        stalled = nowNs - sinceNs.computeIfAbsent(stream, unused -> nowNs) < MAX_REST_NS;
      } else {
        sinceNs.remove(stream);
      }
      hasAny |= stalled;
      if (stream.rest(stalled)) {
        onStalled.accept(stream);
      }
    }
  }
}
