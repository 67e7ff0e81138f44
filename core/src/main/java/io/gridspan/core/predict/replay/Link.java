package io.gridspan.core.predict.replay;

import io.gridspan.core.probe.Fit;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;

/**
 * One direction between two sites, which all their ranks share. As in a gateway, small messages go
 * first, and the large ones of different pairs of ranks take turns, a chunk at a time.
 */
final class Link {
  private static final long SMALL_BYTES = 16 << 10;
  private static final long CHUNK_BYTES = 256 << 10;

  /** Larger messages have larger chunks, which bounds the time that a replay takes. */
  private static final long MAX_CHUNKS = 64;

  private static final class Transfer {
    final long bytes;
    final Runnable arrival;
    long unsent;

    Transfer(long bytes, Runnable arrival) {
      this.bytes = bytes;
      this.arrival = arrival;
      unsent = bytes;
    }
  }

  final Fit fit;
  private final Agenda agenda;
  private final double busySecondsPerByte;
  private final Queue<Transfer> small = new ArrayDeque<>();
  private final Map<Long, Queue<Transfer>> largeOfPair = new HashMap<>();
  private final Queue<Long> turns = new ArrayDeque<>();
  private boolean isBusy;
  private long messages;
  private double bytes;

  Link(Agenda agenda, Fit fit) {
    this.agenda = agenda;
    this.fit = fit;
    // The rest of a byte's time is spent before and behind the wire, beside other messages.
    busySecondsPerByte = Math.min(fit.secondsPerByte(), 1 / fit.streamBytesPerSecond());
  }

  /** A message starts now. */
  void send(long pair, long length, Runnable arrival) {
    messages++;
    sendMore(pair, length, arrival);
  }

  /** The same for a later part of one. */
  void sendMore(long pair, long length, Runnable arrival) {
    bytes += (double) length;
    Transfer transfer = new Transfer(length, arrival);
    if (length <= SMALL_BYTES) {
      small.add(transfer);
    } else {
      if (!largeOfPair.containsKey(pair)) {
        turns.add(pair);
      }
      largeOfPair.computeIfAbsent(pair, unused -> new ArrayDeque<>()).add(transfer);
    }
    if (!isBusy) {
      sendNext();
    }
  }

  private void sendNext() {
    isBusy = !small.isEmpty() || !turns.isEmpty();
    if (!small.isEmpty()) {
      sendChunk(small.remove(), () -> {});
    } else if (isBusy) {
      Long pair = turns.remove();
      Queue<Transfer> queue = largeOfPair.getOrDefault(pair, small);
      sendChunk(queue.element(), () -> endTurn(pair, queue));
    }
  }

  private void endTurn(Long pair, Queue<Transfer> queue) {
    if (queue.element().unsent == 0) {
      queue.remove();
    }
    if (queue.isEmpty()) {
      largeOfPair.remove(pair);
    } else {
      turns.add(pair);
    }
  }

  private void sendChunk(Transfer transfer, Runnable afterwards) {
    long chunk = Math.min(transfer.unsent, Math.max(CHUNK_BYTES, transfer.bytes / MAX_CHUNKS));
    transfer.unsent -= chunk;
    agenda.after(
        chunk * busySecondsPerByte,
        () -> {
          if (transfer.unsent == 0) {
            double rest = fit.seconds(transfer.bytes) - transfer.bytes * busySecondsPerByte;
            agenda.after(rest, transfer.arrival);
          }
          afterwards.run();
          sendNext();
        });
  }

  long messages() {
    return messages;
  }

  long bytes() {
    return (long) bytes;
  }

  double busySeconds() {
    return bytes * busySecondsPerByte;
  }
}
