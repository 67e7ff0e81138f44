package io.gridspan.core.trace.index;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Appends sends and receives to the table of ends, and joins each to its partner. Either may come
 * first, as clocks differ. Those that wait form a list through their negative partners.
 */
final class Pairing {
  /** Beyond this many channels with an end that waits, the oldest one's stay single. */
  private static final int MAX_WAITING = 200_000;

  record Channel(long parties, long channel) {}

  private static final class Waiting {
    long first;
    long last;

    Waiting(long end) {
      first = end;
      last = end;
    }
  }

  private final LongFile ends;
  private final Map<Channel, Waiting> waiting = new LinkedHashMap<>();
  private long count;

  Pairing(LongFile ends) {
    this.ends = ends;
  }

  void add(Channel channel, long time, long owner, long bytes) {
    long end = count++;
    ends.set(end, Tables.END_TIME, time);
    ends.set(end, Tables.END_OWNER, owner);
    ends.set(end, Tables.END_BYTES, bytes);
    ends.set(end, Tables.END_PARTNER, -1);
    Waiting others = waiting.get(channel);
    if (others == null) {
      waiting.put(channel, new Waiting(end));
      if (waiting.size() > MAX_WAITING) {
        waiting.remove(waiting.keySet().iterator().next());
      }
    } else if (ends.low(others.first, Tables.END_OWNER) == (int) owner) {
      ends.set(others.last, Tables.END_PARTNER, -end);
      others.last = end;
    } else {
      long partner = others.first;
      others.first = -ends.get(partner, Tables.END_PARTNER);
      ends.set(partner, Tables.END_PARTNER, end);
      ends.set(end, Tables.END_PARTNER, partner);
      if (partner == others.last) {
        waiting.remove(channel);
      }
    }
  }
}
