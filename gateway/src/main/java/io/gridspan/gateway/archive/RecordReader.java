package io.gridspan.gateway.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.gateway.wire.Endpoints;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/**
 * A cursor over one rank's records. They come from the program's own memory, and may be anything.
 *
 * <pre>
 * kind | signed step in time | the kind's fields | for some kinds, a length and as many numbers
 * </pre>
 *
 * All are numbers of seven bits a byte, the lowest first.
 */
final class RecordReader {
  private static final RecordKind[] KINDS = RecordKind.values();
  private static final int MAX_TEXT_BYTES = 1024;
  private static final int[] NO_LIST = {};

  /** What comes from here on is no record. */
  static final class Damage extends IOException {
    Damage(String problem) {
      super(problem);
    }
  }

  private final InputStream in;
  private final byte[] buffer;
  private final int maxMembers;
  private final long[] fields = new long[6];
  private int position;
  private int filled;
  private RecordKind kind = RecordKind.THREAD;
  private long time;
  private int[] list = NO_LIST;

  RecordReader(InputStream in, int bufferBytes, int ranks) {
    this.in = in;
    this.buffer = new byte[bufferBytes];
    this.maxMembers = ranks + Endpoints.MAX_JOINS;
  }

  /** False at the end, also in the middle of a record: a rank may be killed there. */
  boolean next() throws IOException {
    try {
      long code = number();
      if (code < 1 || code > KINDS.length) {
        throw new Damage("a record of the unknown kind " + code);
      }
      kind = KINDS[(int) code - 1];
      long step = number();
      time += (step >>> 1) ^ -(step & 1);
      for (int i = 0; i < kind.fields; i++) {
        fields[i] = number();
      }
      list = kind.form == RecordKind.Form.WITH_LIST ? readList() : NO_LIST;
      return true;
    } catch (EOFException end) {
      return false;
    }
  }

  RecordKind kind() {
    return kind;
  }

  /** By the rank's own clock. */
  long time() {
    return time;
  }

  long field(int index) {
    return fields[index];
  }

  int[] list() {
    return list;
  }

  String text() {
    byte[] bytes = new byte[list.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = list[i] == 0 ? (byte) '?' : (byte) list[i];
    }
    return new String(bytes, UTF_8);
  }

  private int[] readList() throws IOException {
    long length = number();
    if (length < 0 || length > (kind == RecordKind.COMM ? maxMembers : MAX_TEXT_BYTES)) {
      throw new Damage("a list of " + Long.toUnsignedString(length) + " items");
    }
    int[] items = new int[(int) length];
    for (int i = 0; i < items.length; i++) {
      items[i] = (int) number();
    }
    return items;
  }

  private long number() throws IOException {
    long number = 0;
    for (int shift = 0; shift < Long.SIZE; shift += 7) {
      if (position == filled) {
        fill();
      }
      byte next = buffer[position++];
      number |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return number;
      }
    }
    throw new Damage("a number of more than 64 bits");
  }

  private void fill() throws IOException {
    position = 0;
    filled = Math.max(0, in.read(buffer));
    if (filled == 0) {
      throw new EOFException();
    }
  }
}
