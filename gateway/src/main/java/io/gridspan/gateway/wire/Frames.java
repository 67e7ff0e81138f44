package io.gridspan.gateway.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;

/**
 * The header of a frame, read in place.
 *
 * <pre>
 * u32 body length | u8 channel | u8 type | u8 flags | u8 element | u32 source | u32 destination
 * </pre>
 */
public final class Frames {
  public static final int HEADER_BYTES = 16;
  public static final int MAX_BODY_BYTES = 256 * 1024 + 64;
  public static final int MAX_FRAME_BYTES = HEADER_BYTES + MAX_BODY_BYTES;

  public static final int CONTROL_CHANNEL = 0;
  public static final int MESSAGE_CHANNEL = 1;
  public static final int FILE_CHANNEL = 3;
  public static final int PORT_CHANNEL = 4;

  public static final int ENVELOPE = 1;
  public static final int DATA = 2;
  public static final int MATCHED = 3;
  public static final int CREDIT = 4;
  public static final int CANCEL = 5;
  public static final int CANCELLED = 6;
  public static final int LOST = 7;
  public static final int EXPEL = 8;
  public static final int BULK = 1;
  public static final int CREDITED = 2;

  public static final int ENVELOPE_FIELD_BYTES = 40;
  public static final int DATA_FIELD_BYTES = 16;
  public static final int FILE_FIELD_BYTES = 32;
  public static final int FILE_RUN_BYTES = 32;

  private static final int FILE_WRITE = 2;
  private static final int FILE_DATA = 3;
  private static final int LARGE_FRAME_BYTES = 32 * 1024;

  private Frames() {}

  /** A frame of the gateway's own, in a buffer that needs no release. */
  public static ByteBuf of(int channel, int type, int source, int destination, byte[] body) {
    // The news of a loss must not pass the lost rank's last data.
    int flags = channel == MESSAGE_CHANNEL && type == LOST ? BULK : 0;
    return Unpooled.wrappedBuffer(new byte[HEADER_BYTES + body.length])
        .clear()
        .writeIntLE(body.length)
        .writeBytes(new byte[] {(byte) channel, (byte) type, (byte) flags, 0})
        .writeIntLE(source)
        .writeIntLE(destination)
        .writeBytes(body);
  }

  /** The size with the header of the frame at an index, if its body is within the limit. */
  public static int checkedSize(ByteBuf buffer, int index, int maxBodyBytes) {
    long body = buffer.getUnsignedIntLE(index);
    if (body > maxBodyBytes) {
      throw new ProtocolException(
          "a frame of " + body + " bytes, where the limit is " + maxBodyBytes);
    }
    return HEADER_BYTES + (int) body;
  }

  public static int channel(ByteBuf buffer, int index) {
    return buffer.getUnsignedByte(index + 4);
  }

  public static int type(ByteBuf buffer, int index) {
    return buffer.getUnsignedByte(index + 5);
  }

  public static boolean isBulk(ByteBuf buffer, int index) {
    return (buffer.getByte(index + 6) & BULK) != 0;
  }

  public static boolean isCredited(ByteBuf buffer, int index) {
    return (buffer.getByte(index + 6) & CREDITED) != 0;
  }

  public static int element(ByteBuf buffer, int index) {
    return buffer.getUnsignedByte(index + 7);
  }

  public static int source(ByteBuf buffer, int index) {
    return buffer.getIntLE(index + 8);
  }

  public static int destination(ByteBuf buffer, int index) {
    return buffer.getIntLE(index + 12);
  }

  /** The bytes of the program's data in a frame of the message channel. */
  public static int payloadBytes(int type, int size) {
    return switch (type) {
      case ENVELOPE -> Math.max(0, size - HEADER_BYTES - ENVELOPE_FIELD_BYTES);
      case DATA -> Math.max(0, size - HEADER_BYTES - DATA_FIELD_BYTES);
      default -> 0;
    };
  }

  /** The bytes of a file in a frame of the file channel. */
  public static long fileBytes(ByteBuf buffer, int index, int size) {
    int type = type(buffer, index);
    int rest = size - HEADER_BYTES - FILE_FIELD_BYTES;
    if ((type != FILE_WRITE && type != FILE_DATA) || rest < 0) {
      return 0;
    }
    long runs = buffer.getUnsignedIntLE(index + HEADER_BYTES + FILE_FIELD_BYTES - Integer.BYTES);
    return Math.max(0, rest - runs * FILE_RUN_BYTES);
  }

  /**
   * Whether a queue should keep the frame's buffer rather than copy the frame: it is large, and so
   * nearly fills the buffer that keeping it wastes little.
   */
  public static boolean isWorthKeeping(ByteBuf buffer, int size) {
    return size >= LARGE_FRAME_BYTES && buffer.capacity() - size <= size / 8;
  }
}
