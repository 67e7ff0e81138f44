package io.gridspan.gateway.archive;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Pairs every receive with its send, by going through all ranks in order of time.
 *
 * <p>Round trips align two nodes to some microseconds, and their own network may be faster than
 * that. A receive that still comes too early is moved to just after its send, and one whose send
 * was lost with its rank is left out. Only the messages in flight are in memory.
 */
final class Causality {
  /** Further than any clock is off. */
  private static final long PATIENCE_NS = 5_000_000_000L;

  private static final int MAX_CHANNELS = 250_000;
  private static final int MAX_IN_FLIGHT = 3_000_000;
  private static final int ALL_BUFFERS_BYTES = 32 << 20;
  private static final int MIN_BUFFER_BYTES = 256;

  /** Messages on one channel match in order. */
  private record Channel(int from, int to, Communicators.Comm comm, long tag) {}

  /** A rank at its next message. */
  private static final class Walker {
    final TimedRecords records;
    @Nullable Channel channel;
    long turn;
    boolean waits;

    Walker(TimedRecords records) {
      this.records = records;
    }
  }

  private final Corrections corrections;

  /** By rank, those that have messages left. */
  private final Map<Integer, Walker> walkers = new HashMap<>();

  private final TreeSet<Walker> queue =
      new TreeSet<>(
          Comparator.<Walker>comparingLong(walker -> walker.turn)
              .thenComparingInt(walker -> walker.records.stream.rank));
  private final Map<Channel, ArrayDeque<Long>> sendTimes = new HashMap<>();
  private int inFlight;
  private long moved;
  private long longestMoveNs;

  Causality(Corrections corrections) {
    this.corrections = corrections;
  }

  /** False if it had to leave the later messages as they are, since too many were in flight. */
  boolean restore(Recorded recorded) throws IOException {
    int share = Math.max(MIN_BUFFER_BYTES, ALL_BUFFERS_BYTES / recorded.streams.size());
    for (RankStream stream : recorded.streams) {
      Walker walker =
          new Walker(new TimedRecords(recorded, stream, Math.min(share, Survey.BUFFER_BYTES)));
      walkers.put(stream.rank, walker);
      advance(walker);
    }
    for (Walker walker = queue.pollFirst(); walker != null; walker = queue.pollFirst()) {
      Channel channel = Objects.requireNonNull(walker.channel);
      if (walker.records.record.kind().isSend()) {
        send(walker, channel);
      } else {
        receive(walker, channel);
      }
      if (inFlight > MAX_IN_FLIGHT || sendTimes.size() > MAX_CHANNELS) {
        return false;
      }
    }
    return true;
  }

  long moved() {
    return moved;
  }

  long longestMoveNs() {
    return longestMoveNs;
  }

  private void send(Walker sender, Channel channel) throws IOException {
    Walker receiver = walkers.get(channel.to());
    if (receiver != null) {
      sendTimes.computeIfAbsent(channel, key -> new ArrayDeque<>(1)).add(sender.records.time());
      inFlight++;
      if (receiver.waits && channel.equals(receiver.channel)) {
        queue.remove(receiver);
        enqueue(receiver, false);
      }
    }
    advance(sender);
  }

  private void receive(Walker receiver, Channel channel) throws IOException {
    TimedRecords records = receiver.records;
    ArrayDeque<Long> times = sendTimes.get(channel);
    if (times != null) {
      long earliest = times.remove() + 1;
      inFlight--;
      if (times.isEmpty()) {
        sendTimes.remove(channel);
      }
      if (records.time() < earliest) {
        moved++;
        longestMoveNs = Math.max(longestMoveNs, earliest - records.time());
        records.delayTo(earliest);
        corrections.add(records.stream.number, records.index(), earliest);
      }
    } else if (!walkers.containsKey(channel.from())) {
      corrections.add(records.stream.number, records.index(), Corrections.LEFT_OUT);
    } else if (!receiver.waits) {
      enqueue(receiver, true);
      return;
    }
    advance(receiver);
  }

  private void advance(Walker walker) throws IOException {
    while (walker.records.next()) {
      walker.channel = channelOf(walker.records);
      if (walker.channel != null) {
        enqueue(walker, false);
        return;
      }
    }
    walkers.remove(walker.records.stream.rank);
  }

  private void enqueue(Walker walker, boolean waits) {
    walker.waits = waits;
    walker.turn = walker.records.time() + (waits ? PATIENCE_NS : 0);
    queue.add(walker);
  }

  private static @Nullable Channel channelOf(TimedRecords records) {
    RecordReader record = records.record;
    Communicators.Side side = records.messageSide();
    if (side == null) {
      return null;
    }
    int self = records.stream.rank;
    int peer = side.worldRank(record.field(1));
    return record.kind().isSend()
        ? new Channel(self, peer, side.comm, record.field(2))
        : new Channel(peer, self, side.comm, record.field(2));
  }
}
