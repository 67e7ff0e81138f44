package io.gridspan.gateway.guest;

import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.GuestMessage.Reason;
import io.gridspan.core.guest.TunnelMessage;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Which guest is on which channel of the connection to the portal. */
final class Channels {
  private final Map<Integer, Guest> guests = new HashMap<>();
  private final Map<Guest, Integer> channels = new HashMap<>();
  private Consumer<TunnelMessage> portal = nowhere -> {};

  void startOver(Consumer<TunnelMessage> connection) {
    portal = connection;
    guests.clear();
    channels.clear();
  }

  Optional<Guest> guestOn(int channel) {
    return Optional.ofNullable(guests.get(channel));
  }

  /** Closes the guest's last channel, whose connection may only seem to be alive. */
  void assign(int channel, Guest guest) {
    Integer last = channels.get(guest);
    if (last != null) {
      close(last);
    }
    guests.put(channel, guest);
    channels.put(guest, channel);
  }

  /** Returns the guest that was on it. */
  Optional<Guest> forget(int channel) {
    Optional<Guest> guest = Optional.ofNullable(guests.remove(channel));
    guest.ifPresent(channels::remove);
    return guest;
  }

  void close(int channel) {
    forget(channel);
    portal.accept(new TunnelMessage.Close(channel, false));
  }

  void send(Guest guest, GuestMessage message) {
    Integer channel = channels.get(guest);
    if (channel != null) {
      pass(channel, message);
    }
  }

  void dismiss(Guest guest, Reason reason, String text) {
    Integer channel = channels.get(guest);
    if (channel != null) {
      turnAway(channel, reason, text);
    }
  }

  void turnAway(int channel, Reason reason, String text) {
    pass(channel, new GuestMessage.Ended(reason, text));
    close(channel);
  }

  private void pass(int channel, GuestMessage message) {
    portal.accept(new TunnelMessage.Pass(channel, ByteBuffer.wrap(message.encode())));
  }
}
