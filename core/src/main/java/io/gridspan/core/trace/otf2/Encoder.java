package io.gridspan.core.trace.otf2;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** Bytes in the making, in OTF2's encodings. */
final class Encoder {
  private final boolean bigEndian;
  private byte[] bytes = new byte[64];
  private int size;

  Encoder(boolean bigEndian) {
    this.bigEndian = bigEndian;
  }

  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  Encoder clear() {
    size = 0;
    return this;
  }

  /** The first two bytes of a chunk or an anchor. */
  Encoder header() {
    return u8(Layout.CHUNK_HEADER).u8(bigEndian ? Layout.BIG_ENDIAN : Layout.LITTLE_ENDIAN);
  }

  Encoder u8(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
    return this;
  }

  Encoder u32(int value) {
    return u64(value == Layout.UNDEFINED ? value : Integer.toUnsignedLong(value));
  }

  Encoder u64(long value) {
    return value == Layout.UNDEFINED ? u8(Layout.UNDEFINED_COUNT) : i64(value);
  }

  Encoder i64(long value) {
    int count = (Long.SIZE + 7 - Long.numberOfLeadingZeros(value)) / 8;
    return u8(count).fixed(value, count);
  }

  Encoder fixed(long value, int count) {
    reserve(count);
    for (int i = 0; i < count; i++) {
      bytes[size++] = (byte) (value >>> (8 * (bigEndian ? count - 1 - i : i)));
    }
    return this;
  }

  /** A zero byte ends a string, so a NUL inside one becomes the sign for it, U+2400. */
  Encoder string(String text) {
    byte[] encoded = text.replace('\0', '␀').getBytes(UTF_8);
    return raw(encoded, 0, encoded.length).u8(0);
  }

  Encoder raw(byte[] source, int from, int count) {
    reserve(count);
    System.arraycopy(source, from, bytes, size, count);
    size += count;
    return this;
  }

  Encoder raw(Encoder source) {
    return raw(source.bytes, 0, source.size);
  }

  /** A record that has a length. */
  Encoder record(int type, Encoder fields) {
    u8(type);
    if (fields.size < Layout.LONG_LENGTH) {
      u8(fields.size);
    } else {
      u8(Layout.LONG_LENGTH).fixed(fields.size, 8);
    }
    return raw(fields);
  }

  private void reserve(int count) {
    if (count > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(size + count, 2 * bytes.length));
    }
  }
}
