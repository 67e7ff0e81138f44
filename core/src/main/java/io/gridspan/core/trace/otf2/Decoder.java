package io.gridspan.core.trace.otf2;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.trace.BadTrace;

/** Reads OTF2's encodings from a stretch of a file, and never beyond it. */
final class Decoder {
  private final String file;
  private final String tooShort;
  private byte[] bytes = {};
  private long base;
  private int next;
  private int end;
  private boolean bigEndian;

  /** The second argument is the problem with a stretch that ends inside a field. */
  Decoder(String file, String tooShort) {
    this.file = file;
    this.tooShort = tooShort;
  }

  /** The array's first byte is at {@code base} in the file. */
  Decoder over(byte[] bytes, long base, int from, int to) {
    this.bytes = bytes;
    this.base = base;
    next = from;
    end = to;
    return this;
  }

  /** Reads the first two bytes of a chunk or an anchor, and adopts the byte order in them. */
  void header() throws BadTrace {
    long start = position();
    int type = u8();
    int order = u8();
    if (type != Layout.CHUNK_HEADER
        || (order != Layout.BIG_ENDIAN && order != Layout.LITTLE_ENDIAN)) {
      throw BadTrace.atByte(
          file,
          start,
          "expected an OTF2 header, 03 42 or 03 23, not %02x %02x".formatted(type, order));
    }
    bigEndian = order == Layout.BIG_ENDIAN;
  }

  boolean isBigEndian() {
    return bigEndian;
  }

  long position() {
    return base + next;
  }

  int remaining() {
    return end - next;
  }

  int u8() throws BadTrace {
    require(1);
    return bytes[next++] & 0xFF;
  }

  /** An integer of up to 32 bits, which is not negative unless it is undefined. */
  long u32() throws BadTrace {
    long value = integer(4);
    return value == 0xFFFF_FFFFL ? Layout.UNDEFINED : value;
  }

  long u64() throws BadTrace {
    return integer(8);
  }

  long fixed(int count) throws BadTrace {
    require(count);
    long value = 0;
    if (bigEndian) {
      for (int i = 0; i < count; i++) {
        value = value << 8 | (bytes[next + i] & 0xFF);
      }
    } else {
      for (int i = count - 1; i >= 0; i--) {
        value = value << 8 | (bytes[next + i] & 0xFF);
      }
    }
    next += count;
    return value;
  }

  String string() throws BadTrace {
    int start = next;
    int length = 0;
    while (u8() != 0) {
      length++;
    }
    return new String(bytes, start, length, UTF_8);
  }

  /** Checks a count of items before anything is allocated for them. Each takes a byte at least. */
  int count(long items, String what) throws BadTrace {
    if (items < 0 || items > remaining()) {
      throw bad(
          "%s %s cannot fit the %d bytes that are left"
              .formatted(Long.toUnsignedString(items), what, remaining()));
    }
    return (int) items;
  }

  /** Passes on the bytes that have not been read. */
  Encoder restTo(Encoder target) {
    return target.raw(bytes, next, remaining());
  }

  BadTrace bad(String problem) {
    return BadTrace.atByte(file, position(), problem);
  }

  private long integer(int maxBytes) throws BadTrace {
    int count = u8();
    if (count <= maxBytes) {
      return fixed(count);
    }
    if (count == Layout.UNDEFINED_COUNT) {
      return Layout.UNDEFINED;
    }
    next--;
    throw bad("an integer of at most %d bytes claims to have %d".formatted(maxBytes, count));
  }

  private void require(int count) throws BadTrace {
    if (count > end - next) {
      throw BadTrace.atByte(file, base + end, tooShort);
    }
  }
}
