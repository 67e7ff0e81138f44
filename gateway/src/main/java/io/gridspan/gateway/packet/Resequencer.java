package io.gridspan.gateway.packet;

import io.gridspan.gateway.packet.Packets.Cargo;
import io.gridspan.gateway.wire.FrameReader;
import io.gridspan.gateway.wire.FrameSink;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.HashMap;
import java.util.Map;

/** Puts the packets of all streams back in order, each once, and passes their lanes' frames on. */
public final class Resequencer {
  /** Both lanes' windows, and room for the messages that may pass the plain one. */
  private static final long MAX_HELD_BYTES = 3 * Packets.MAX_WINDOW_BYTES;

  private final ByteBufAllocator allocator;
  private final FrameSink sink;
  private final Lane plain;
  private final Lane bulk;
  private long heldBytes;
  private long deliveredBytes;
  private long paddingBytes;
  private boolean closed;

  public Resequencer(ByteBufAllocator allocator, FrameSink sink) {
    this(allocator, sink, 0);
  }

  Resequencer(ByteBufAllocator allocator, FrameSink sink, int firstSequence) {
    this.allocator = allocator;
    this.sink = sink;
    plain = new Lane(new FrameReader(allocator, Frames.MAX_FRAME_BYTES, sink), firstSequence);
    bulk = new Lane(new FrameReader(allocator, Frames.MAX_FRAME_BYTES, sink), firstSequence);
  }

  /** Returns false for one that it has had before. */
  public boolean onPacket(ByteBuf buffer, int index, int size) {
    Cargo cargo = Packets.cargo(buffer, index);
    Lane lane = cargo == Cargo.PLAIN ? plain : bulk;
    paddingBytes += cargo == Cargo.PADDING ? size : 0;
    int sequence = Packets.sequence(buffer, index);
    if (closed || sequence - lane.next < 0 || lane.holds(sequence)) {
      return false;
    }
    if (sequence == lane.next && mayGo(buffer, index)) {
      deliver(lane, buffer, index, size);
      deliverHeld(plain);
      deliverHeld(bulk);
    } else {
      hold(lane, sequence, buffer, index, size);
    }
    return true;
  }

  public int nextPlain() {
    return plain.next;
  }

  public int nextBulk() {
    return bulk.next;
  }

  /** Of all packets that were due, padding too. */
  public long deliveredBytes() {
    return deliveredBytes;
  }

  /** Since the last call. */
  public long takePaddingBytes() {
    long bytes = paddingBytes;
    paddingBytes = 0;
    return bytes;
  }

  /** Whether more is known to be on its way. */
  public boolean isExpecting() {
    return heldBytes > 0 || plain.reader.isInsideFrame() || bulk.reader.isInsideFrame();
  }

  /** Drops what it holds, and all that comes later. */
  public void close() {
    closed = true;
    plain.close();
    bulk.close();
  }

  private boolean mayGo(ByteBuf buffer, int index) {
    return Packets.cargo(buffer, index) != Cargo.BULK
        || Packets.after(buffer, index) - plain.next <= 0;
  }

  private void hold(Lane lane, int sequence, ByteBuf buffer, int index, int size) {
    heldBytes += size;
    if (heldBytes > MAX_HELD_BYTES) {
      throw new ProtocolException("more than " + MAX_HELD_BYTES + " bytes out of order");
    }
    lane.held.put(
        sequence,
        Frames.isWorthKeeping(buffer, size)
            ? buffer.retainedSlice(index, size)
            : allocator.ioBuffer(size).writeBytes(buffer, index, size));
  }

  private void deliverHeld(Lane lane) {
    while (lane.holds(lane.next)) {
      ByteBuf packet = lane.held.get(lane.next);
      if (packet == null || !mayGo(packet, 0)) {
        return;
      }
      lane.held.remove(lane.next);
      heldBytes -= packet.readableBytes();
      try {
        deliver(lane, packet, 0, packet.readableBytes());
      } finally {
        packet.release();
      }
    }
  }

  private void deliver(Lane lane, ByteBuf buffer, int index, int size) {
    lane.next++;
    deliveredBytes += size;
    if (Packets.cargo(buffer, index) == Cargo.PADDING) {
      return;
    }
    int start = index + Frames.HEADER_BYTES;
    int bodyBytes = size - Frames.HEADER_BYTES;
    if (!lane.reader.isInsideFrame()
        && bodyBytes >= Frames.HEADER_BYTES
        && Frames.checkedSize(buffer, start, Frames.MAX_FRAME_BYTES) == bodyBytes) {
      sink.onFrame(buffer, start, bodyBytes);
    } else {
      lane.reader.read(buffer.retainedSlice(start, bodyBytes));
    }
  }

  private static final class Lane {
    final FrameReader reader;
    final Map<Integer, ByteBuf> held = new HashMap<>();
    int next;

    Lane(FrameReader reader, int next) {
      this.reader = reader;
      this.next = next;
    }

    boolean holds(int sequence) {
      return !held.isEmpty() && held.containsKey(sequence);
    }

    void close() {
      reader.close();
      held.values().forEach(ByteBuf::release);
      held.clear();
    }
  }
}
