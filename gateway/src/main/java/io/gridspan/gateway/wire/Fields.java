package io.gridspan.gateway.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;

/** Reads the little-endian fields of a control frame, and refuses one that ends too soon. */
public final class Fields {
  /** Keeps any message for the user well within a control frame. */
  private static final int MAX_TEXT_CHARS = 4000;

  private final ByteBuf body;

  public Fields(ByteBuf buffer, int index, int size) {
    body = buffer.slice(index + Frames.HEADER_BYTES, size - Frames.HEADER_BYTES);
  }

  public int u8() {
    return need(1).readUnsignedByte();
  }

  public int i32() {
    return need(4).readIntLE();
  }

  public long i64() {
    return need(8).readLongLE();
  }

  public byte[] bytes(int count) {
    need(count);
    byte[] bytes = new byte[count];
    body.readBytes(bytes);
    return bytes;
  }

  public boolean hasMore() {
    return body.isReadable();
  }

  public byte[] remainingBytes() {
    return bytes(body.readableBytes());
  }

  /** Text with a u32 length before it. */
  public String text() {
    return printable(bytes(i32()));
  }

  /** Text that runs to the end of the body. */
  public String remainingText() {
    return printable(remainingBytes());
  }

  /** Writes what {@link #text} reads. */
  public static void writeText(ByteBuf out, String text) {
    byte[] bytes = text.substring(0, Math.min(text.length(), MAX_TEXT_CHARS)).getBytes(UTF_8);
    out.writeIntLE(bytes.length).writeBytes(bytes);
  }

  /** The text ends up on a terminal, which must not take orders from it. */
  private static String printable(byte[] bytes) {
    char[] chars = new String(bytes, UTF_8).toCharArray();
    for (int i = 0; i < chars.length; i++) {
      if (Character.isISOControl(chars[i]) && chars[i] != '\n' && chars[i] != '\t') {
        chars[i] = '?';
      }
    }
    return new String(chars, 0, Math.min(chars.length, MAX_TEXT_CHARS));
  }

  private ByteBuf need(int count) {
    if (count < 0 || count > body.readableBytes()) {
      throw new ProtocolException(
          "a control frame with "
              + body.readableBytes()
              + " bytes left for a field of "
              + Integer.toUnsignedString(count));
    }
    return body;
  }
}
