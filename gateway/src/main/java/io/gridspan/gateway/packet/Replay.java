package io.gridspan.gateway.packet;

import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** One lane's packets, from when they are cut until the other end has acknowledged them. */
final class Replay {
  static final class Packet {
    final ByteBuf body;
    final Packets.Cargo cargo;
    final int sequence;
    final int after;

    /** Null while it waits for a stream, for the first time or again. */
    private @Nullable Stream carrier;

    private Packet(ByteBuf body, Packets.Cargo cargo, int sequence, int after) {
      this.body = body;
      this.cargo = cargo;
      this.sequence = sequence;
      this.after = after;
    }

    int size() {
      return Frames.HEADER_BYTES + body.readableBytes();
    }
  }

  private final ArrayDeque<Packet> unsent = new ArrayDeque<>();
  private final ArrayDeque<Packet> inFlight = new ArrayDeque<>();

  /** Those in flight whose stream was lost, in order. */
  private final ArrayDeque<Packet> stranded = new ArrayDeque<>();

  private int nextSequence;
  private int acknowledged;
  private long bytesInFlight;

  Replay(int firstSequence) {
    nextSequence = firstSequence;
    acknowledged = firstSequence;
  }

  /** Takes over the bytes, and cuts them into so many packets of about one size. */
  void add(ByteBuf bytes, int pieces, Packets.Cargo cargo, int after) {
    for (int left = pieces; left > 1; left--) {
      ByteBuf piece = bytes.readRetainedSlice(bytes.readableBytes() / left);
      unsent.add(new Packet(piece, cargo, nextSequence++, after));
    }
    unsent.add(new Packet(bytes, cargo, nextSequence++, after));
  }

  int nextSequence() {
    return nextSequence;
  }

  long bytesInFlight() {
    return bytesInFlight;
  }

  boolean isSettled() {
    return acknowledged == nextSequence;
  }

  /** The packet that is to go next. */
  @Nullable Packet peek() {
    return stranded.isEmpty() ? unsent.peek() : stranded.peek();
  }

  /** That packet goes on this stream. Returns whether it has been sent before. */
  boolean onSending(Stream stream) {
    boolean again = !stranded.isEmpty();
    Packet packet = (again ? stranded : unsent).remove();
    packet.carrier = stream;
    if (!again) {
      inFlight.add(packet);
      bytesInFlight += packet.size();
    }
    return again;
  }

  /** The other end has every packet before this one. Returns the bytes that this settles. */
  long onAcknowledged(int next) {
    // An old acknowledgement may come late, on a stream that was express before.
    int count = next - acknowledged;
    if (count > inFlight.size()) {
      throw new ProtocolException("an acknowledgement of a packet that it was not sent");
    }
    long before = bytesInFlight;
    for (; count > 0; count--, acknowledged++) {
      Packet packet = inFlight.remove();
      if (packet.carrier == null) {
        stranded.remove();
      }
      bytesInFlight -= packet.size();
      packet.body.release();
    }
    return before - bytesInFlight;
  }

  @SuppressWarnings("ReferenceEquality")
  void onStreamLost(Stream stream) {
    stranded.clear();
    for (Packet packet : inFlight) {
      if (packet.carrier == null || packet.carrier == stream) {
        packet.carrier = null;
        stranded.add(packet);
      }
    }
  }

  void clear() {
    inFlight.forEach(packet -> packet.body.release());
    unsent.forEach(packet -> packet.body.release());
    inFlight.clear();
    unsent.clear();
    stranded.clear();
    bytesInFlight = 0;
  }
}
