package io.gridspan.core.guest;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** One WebSocket message between the portal and the supervisor of a job's first site. */
public sealed interface TunnelMessage {
  int MAX_BYTES = GuestMessage.MAX_BYTES + 5;

  /** An encoded {@link GuestMessage}: what remains in the buffer. */
  record Pass(int channel, ByteBuffer message) implements TunnelMessage {}

  record Close(int channel, boolean onPurpose) implements TunnelMessage {}

  record Remove(int id) implements TunnelMessage {}

  record Ping() implements TunnelMessage {}

  default byte[] encode() {
    if (this instanceof Pass pass) {
      return Layout.start(1, 4 + pass.message().remaining())
          .putInt(pass.channel())
          .put(pass.message().duplicate())
          .array();
    }
    if (this instanceof Close close) {
      byte onPurpose = (byte) (close.onPurpose() ? 1 : 0);
      return Layout.start(2, 5).putInt(close.channel()).put(onPurpose).array();
    }
    if (this instanceof Remove remove) {
      return Layout.start(3, 4).putInt(remove.id()).array();
    }
    return Layout.start(4, 4).array();
  }

  /**
   * Reads what remains in the buffer, and leaves its position. What is passed shares its bytes.
   *
   * @throws IllegalArgumentException naming what is malformed
   */
  static TunnelMessage decode(ByteBuffer message) {
    ByteBuffer in = Layout.reader(message, MAX_BYTES);
    try {
      int kind = in.get();
      int number = in.getInt();
      return switch (kind) {
        case 1 -> new Pass(number, in.slice());
        case 2 -> new Close(number, in.get() == 1);
        case 3 -> new Remove(number);
        case 4 -> new Ping();
        default -> throw new IllegalArgumentException("a message of the unknown kind " + kind);
      };
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("a message that ends too soon", e);
    }
  }
}
