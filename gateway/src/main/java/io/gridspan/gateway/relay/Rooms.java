package io.gridspan.gateway.relay;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Who has been admitted to the relay, and who of them still waits for the site opposite. */
final class Rooms {
  private final RelayLimits limits;
  private final Consumer<String> log;
  private final Map<Seat, Guest> waiting = new HashMap<>();
  private final Map<String, Integer> connectionsByRoom = new HashMap<>();
  private int connections;

  Rooms(RelayLimits limits, Consumer<String> log) {
    this.limits = limits;
    this.log = log;
  }

  void enter(Seat seat, Guest guest) {
    // The earlier one may be the same site's, on a connection that broke without a sign.
    Guest earlier = waiting.remove(seat);
    if (earlier != null) {
      earlier.refuse(
          false,
          "another site %s has taken its place; start each site once, and give each run its own --name"
              .formatted(seat.from()));
    }
    Guest opposite = waiting.remove(seat.opposite());
    // A pair is always completed, or a relay that is full of waiting sites would stay so.
    if (opposite == null && earlier == null && isFull(seat.room())) {
      String reason =
          "the relay is full: it takes %d connections, and %d of one job"
              .formatted(limits.connections(), limits.connectionsPerRoom());
      log.accept("turned a site away, since " + reason);
      guest.refuse(true, reason);
      return;
    }
    count(seat.room(), 1);
    guest
        .channel
        .closeFuture()
        .addListener(
            closed -> {
              waiting.remove(seat, guest);
              count(seat.room(), -1);
            });
    if (opposite == null) {
      waiting.put(seat, guest);
      guest.keepWaiting();
    } else {
      pair(guest, opposite);
    }
  }

  private void pair(Guest one, Guest other) {
    Splice.join(one.channel, other.channel, limits.idle());
    one.announcePairing();
    other.announcePairing();
    one.leavePipeline();
    other.leavePipeline();
  }

  private boolean isFull(String room) {
    return connections >= limits.connections()
        || connectionsByRoom.getOrDefault(room, 0) >= limits.connectionsPerRoom();
  }

  private void count(String room, int change) {
    connections += change;
    connectionsByRoom.merge(room, change, (was, more) -> was + more == 0 ? null : was + more);
  }
}
