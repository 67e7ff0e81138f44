package io.gridspan.portal.guests;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Who is attached to one job, going by the messages that pass. It reads no clock. */
final class Roster {
  /** Well over what a gateway admits, and a bound on what a faulty one can leave here. */
  static final int MAX_ENTRIES = 2000;

  private final Map<Integer, Entry> entries = new TreeMap<>();

  /** A rank on one connection. Once it has resumed on another, news of this one is stale. */
  record Seat(int id, int ranks, int channel) {}

  private static final class Entry {
    final Instant since;
    int ranks;
    int channel;
    String name = "";
    String address = "";
    Duration patience = Duration.ZERO;
    @Nullable Instant broken;
    long sentBytes;
    long receivedBytes;

    Entry(Instant since) {
      this.since = since;
    }
  }

  synchronized void onAttached(
      Seat seat, String name, String address, Duration patience, Instant now) {
    if (entries.size() >= MAX_ENTRIES) {
      entries.values().removeIf(entry -> entry.broken != null);
    }
    Entry entry = entries.computeIfAbsent(seat.id(), id -> new Entry(now));
    entry.ranks = seat.ranks();
    entry.channel = seat.channel();
    entry.name = name;
    entry.address = address;
    entry.patience = patience;
    entry.broken = null;
  }

  synchronized void onBytes(Seat seat, int sent, int received) {
    Entry entry = entries.get(seat.id());
    if (entry != null) {
      entry.sentBytes += sent;
      entry.receivedBytes += received;
    }
  }

  synchronized void onBroken(Seat seat, Instant now) {
    current(seat).ifPresent(entry -> entry.broken = now);
  }

  synchronized void onGone(Seat seat) {
    current(seat).ifPresent(entry -> entries.remove(seat.id()));
  }

  /** Returns whether it was there. */
  synchronized boolean remove(int id) {
    return entries.remove(id) != null;
  }

  /** Without those that have been away for longer than their patience. */
  synchronized List<GuestView> list(Instant now) {
    entries.values().removeIf(e -> e.broken != null && e.broken.plus(e.patience).isBefore(now));
    List<GuestView> guests = new ArrayList<>();
    entries.forEach(
        (id, e) ->
            guests.add(
                new GuestView(
                    id,
                    e.ranks,
                    e.name,
                    e.address,
                    e.since,
                    e.broken == null,
                    e.sentBytes,
                    e.receivedBytes)));
    return guests;
  }

  private Optional<Entry> current(Seat seat) {
    return Optional.ofNullable(entries.get(seat.id()))
        .filter(entry -> entry.channel == seat.channel());
  }
}
