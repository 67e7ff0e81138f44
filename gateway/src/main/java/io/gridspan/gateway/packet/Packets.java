package io.gridspan.gateway.packet;

import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;

/**
 * The header of a packet, which is a numbered piece of a lane.
 *
 * <pre>
 * u32 body length | u8 kind | u8 cargo | u16 zero | u32 sequence | u32 plain packets before it
 * </pre>
 */
public final class Packets {
  /** Among the kinds of a link's frames. */
  public static final int KIND = 14;

  public static final int MAX_BODY_BYTES = Frames.HEADER_BYTES + Frames.MAX_FRAME_BYTES;

  /** The most that a lane has unacknowledged, but for the chunk that crosses this line. */
  public static final long MAX_WINDOW_BYTES = 256L << 20;

  /** What a packet holds. Padding is numbered in the bulk lane, and then dropped. */
  enum Cargo {
    PLAIN,
    BULK,
    PADDING
  }

  private Packets() {}

  @SuppressWarnings("EnumOrdinal") // The order is the wire's.
  static ByteBuf writeHeader(ByteBuf out, int bodyBytes, Cargo cargo, int sequence, int after) {
    return out.writeIntLE(bodyBytes)
        .writeIntLE(KIND | (cargo.ordinal() << 8))
        .writeIntLE(sequence)
        .writeIntLE(after);
  }

  static Cargo cargo(ByteBuf buffer, int index) {
    int code = buffer.getUnsignedByte(index + 5);
    return switch (code) {
      case 0 -> Cargo.PLAIN;
      case 1 -> Cargo.BULK;
      case 2 -> Cargo.PADDING;
      default -> throw new ProtocolException("a packet of the unknown lane " + code);
    };
  }

  static int sequence(ByteBuf buffer, int index) {
    return buffer.getIntLE(index + 8);
  }

  static int after(ByteBuf buffer, int index) {
    return buffer.getIntLE(index + 12);
  }
}
