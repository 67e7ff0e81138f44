package io.gridspan.portal.guests;

import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.TunnelMessage;
import jakarta.websocket.CloseReason.CloseCodes;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One guest's WebSocket, as a channel of its job's tunnel. */
final class Line implements Wire.Listener {
  static final Duration TIME_TO_ATTACH = Duration.ofSeconds(10);

  /** With more than this on its way to the supervisor, the guest is not read. */
  static final int MAX_INBOUND_BYTES = 96 << 10;

  /**
   * Four times the gateway's window, so only a guest that lies in its acknowledgements gets here.
   */
  static final int MAX_OUTBOUND_BYTES = 1 << 20;

  /** What a queued message takes beside its bytes. */
  private static final int OVERHEAD_BYTES = 128;

  private final Tunnel tunnel;
  private final int channel;
  private final Wire wire;
  private final String address;
  private final Entitlement entitlement;
  private final long openedNs = System.nanoTime();
  private @Nullable String name;
  private Roster.@Nullable Seat seat;
  private int inbound;
  private int outbound;
  private boolean paused;
  private boolean ended;

  Line(Tunnel tunnel, int channel, Wire wire, String address, Entitlement entitlement) {
    this.tunnel = tunnel;
    this.channel = channel;
    this.wire = wire;
    this.address = address;
    this.entitlement = entitlement;
  }

  @Override
  public void onMessage(ByteBuffer message) {
    String fault = pass(message);
    if (fault.isEmpty()) {
      tunnel.flush();
    } else {
      drop(fault);
    }
  }

  @Override
  public void onClose(boolean onPurpose) {
    if (end(onPurpose)) {
      tunnel.release(channel, onPurpose);
    }
  }

  /** Hands the guest a message of the gateway. */
  void deliver(ByteBuffer message) {
    int cost = message.remaining() + OVERHEAD_BYTES;
    if (admitOutbound(message, cost)) {
      wire.send(message, () -> onDelivered(cost));
    } else {
      drop("it does not read what it is sent");
    }
  }

  /** The supervisor is done with this channel, or is gone. What it has sent still goes out. */
  void hangUp(CloseCodes code, String why) {
    end(false);
    wire.close(code, why);
  }

  /** Drops it if it has been open for this long without an ATTACH. */
  void requireAttach(Duration within, String why) {
    synchronized (this) {
      if (name != null || System.nanoTime() - openedNs < within.toNanos()) {
        return;
      }
    }
    drop(why);
  }

  private void drop(String why) {
    onClose(false);
    wire.abort(CloseCodes.VIOLATED_POLICY, why);
  }

  /**
   * Returns what is wrong with the guest, if anything. Under the lock, so nothing follows a CLOSE.
   */
  private synchronized String pass(ByteBuffer message) {
    if (ended) {
      return "";
    }
    GuestMessage read = read(message);
    if (name == null) {
      if (!(read instanceof GuestMessage.Attach attach)) {
        return "its first message must be an ATTACH";
      }
      if (!entitlement.covers(attach)) {
        return "its ATTACH asks for ranks that are not its own";
      }
      name = attach.name();
    }
    if (inbound > 0 && tunnel.capacity().isShortOfMemory()) {
      return "the portal is short of memory";
    }
    note(read, message.remaining(), 0);
    int cost = message.remaining() + OVERHEAD_BYTES;
    inbound += cost;
    tunnel.capacity().addQueued(cost);
    tunnel.enqueue(new TunnelMessage.Pass(channel, message), () -> onPassed(cost));
    if (inbound > MAX_INBOUND_BYTES && !paused) {
      paused = true;
      wire.stopReading();
    }
    return "";
  }

  private synchronized void onPassed(int cost) {
    inbound -= cost;
    tunnel.capacity().addQueued(-cost);
    if (inbound <= MAX_INBOUND_BYTES) {
      unpause();
    }
  }

  private synchronized boolean admitOutbound(ByteBuffer message, int cost) {
    if (outbound + cost > MAX_OUTBOUND_BYTES
        || (outbound > 0 && tunnel.capacity().isShortOfMemory())) {
      return false;
    }
    GuestMessage read = read(message);
    if (read instanceof GuestMessage.Attached attached && seat == null && name != null && !ended) {
      seat = new Roster.Seat(attached.id(), entitlement.ranks(), channel);
      Duration patience = Duration.ofMillis(attached.patienceMillis());
      tunnel.roster().onAttached(seat, name, address, patience, Instant.now());
    }
    note(read, 0, message.remaining());
    outbound += cost;
    tunnel.capacity().addQueued(cost);
    return true;
  }

  private synchronized void onDelivered(int cost) {
    outbound -= cost;
    tunnel.capacity().addQueued(-cost);
  }

  private void note(@Nullable GuestMessage message, int sent, int received) {
    if (seat == null) {
      return;
    }
    tunnel.roster().onBytes(seat, sent, received);
    if (message instanceof GuestMessage.Detach || message instanceof GuestMessage.Ended) {
      tunnel.roster().onGone(seat);
    }
  }

  /** Returns whether it was open until now. */
  private synchronized boolean end(boolean onPurpose) {
    if (ended) {
      return false;
    }
    ended = true;
    unpause();
    if (seat != null && onPurpose) {
      tunnel.roster().onGone(seat);
    } else if (seat != null) {
      tunnel.roster().onBroken(seat, Instant.now());
    }
    return true;
  }

  private void unpause() {
    if (paused) {
      paused = false;
      wire.resumeReading();
    }
  }

  /** Null for a malformed one, which is passed on all the same: its receiver names the fault. */
  private static @Nullable GuestMessage read(ByteBuffer message) {
    try {
      return GuestMessage.decode(message);
    } catch (IllegalArgumentException malformed) {
      return null;
    }
  }
}
