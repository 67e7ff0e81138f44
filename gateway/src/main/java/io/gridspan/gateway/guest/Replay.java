package io.gridspan.gateway.guest;

import io.gridspan.core.guest.GuestMessage;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteBuffer;

/** The stream to one guest: what it has not acknowledged, and how much of that has been sent. */
final class Replay {
  static final int WINDOW_BYTES = 256 * 1024;

  private static final int USUAL_CAPACITY = 4096;

  private final ByteBuf bytes;
  private long acknowledged;
  private long sent;

  /** After a break, an acknowledgement from before it may be ahead of what was sent again. */
  private long mostSent;

  Replay(ByteBufAllocator allocator) {
    bytes = allocator.directBuffer(USUAL_CAPACITY);
  }

  void append(ByteBuf buffer, int index, int size) {
    bytes.writeBytes(buffer, index, size);
  }

  int size() {
    return bytes.readableBytes();
  }

  /** How many more bytes there are that the window allows. */
  int sendable() {
    return Math.min(size(), WINDOW_BYTES) - (int) (sent - acknowledged);
  }

  ByteBuffer next() {
    int inFlight = (int) (sent - acknowledged);
    int size = Math.min(sendable(), GuestMessage.MAX_PIECE_BYTES);
    byte[] piece = new byte[size];
    bytes.getBytes(bytes.readerIndex() + inFlight, piece);
    sent += size;
    mostSent = Math.max(mostSent, sent);
    return ByteBuffer.wrap(piece);
  }

  void acknowledge(long received) {
    if (received < acknowledged || received > mostSent) {
      throw new ProtocolException(
          "an acknowledgement of %d bytes, where %d to %d were possible"
              .formatted(received, acknowledged, mostSent));
    }
    bytes.skipBytes((int) (received - acknowledged)).discardSomeReadBytes();
    if (!bytes.isReadable() && bytes.capacity() > WINDOW_BYTES) {
      bytes.clear().capacity(USUAL_CAPACITY);
    }
    acknowledged = received;
    sent = Math.max(sent, received);
  }

  /** Sends again what the guest does not have. */
  void resume(long received) {
    acknowledge(received);
    sent = received;
  }

  void release() {
    bytes.release();
  }
}
