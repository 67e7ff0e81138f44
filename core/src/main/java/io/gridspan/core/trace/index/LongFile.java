package io.gridspan.core.trace.index;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A table of longs in a mapped file. It takes no heap, and many threads may read it. */
final class LongFile {
  private static final int SEGMENT_SHIFT = 30;
  private static final long SEGMENT_BYTES = 1L << SEGMENT_SHIFT;

  private final MappedByteBuffer[] segments;
  private final int columns;
  private final long rows;

  private LongFile(FileChannel channel, FileChannel.MapMode mode, int columns) throws IOException {
    long bytes = channel.size();
    this.columns = columns;
    rows = bytes / Long.BYTES / columns;
    segments = new MappedByteBuffer[(int) ((bytes + SEGMENT_BYTES - 1) >> SEGMENT_SHIFT)];
    for (int segment = 0; segment < segments.length; segment++) {
      long start = segment * SEGMENT_BYTES;
      segments[segment] = channel.map(mode, start, Math.min(SEGMENT_BYTES, bytes - start));
      segments[segment].order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  static LongFile create(Path file, long rows, int columns) throws IOException {
    try (FileChannel channel = FileChannel.open(file, CREATE_NEW, READ, WRITE)) {
      // Written out, since a full disk would hit a sparse mapping as an Error at any later time.
      ByteBuffer zeros = ByteBuffer.allocate(64 << 10);
      for (long left = rows * columns * Long.BYTES; left > 0; ) {
        left -= channel.write(zeros.clear().limit((int) Math.min(left, zeros.capacity())));
      }
      return new LongFile(channel, FileChannel.MapMode.READ_WRITE, columns);
    }
  }

  static LongFile open(Path file, int columns) throws IOException {
    try (FileChannel channel = FileChannel.open(file, READ)) {
      return new LongFile(channel, FileChannel.MapMode.READ_ONLY, columns);
    }
  }

  /** Gives a table's disk back now, and not when its mapping is collected. Nothing may use it. */
  static void discard(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, WRITE, DELETE_ON_CLOSE)) {
      channel.truncate(0);
    }
  }

  static long pair(int high, int low) {
    return (long) high << 32 | Integer.toUnsignedLong(low);
  }

  long rows() {
    return rows;
  }

  long get(long row, int column) {
    long at = (row * columns + column) * Long.BYTES;
    return segments[(int) (at >> SEGMENT_SHIFT)].getLong((int) (at & (SEGMENT_BYTES - 1)));
  }

  int high(long row, int column) {
    return (int) (get(row, column) >> 32);
  }

  int low(long row, int column) {
    return (int) get(row, column);
  }

  void set(long row, int column, long value) {
    long at = (row * columns + column) * Long.BYTES;
    segments[(int) (at >> SEGMENT_SHIFT)].putLong((int) (at & (SEGMENT_BYTES - 1)), value);
  }

  /**
   * The first row from {@code first} whose value in a rising column is at least the given one, or
   * {@code end}. It is quick when that row is near.
   */
  long firstAtLeast(int column, long value, long first, long end) {
    long low = first;
    long step = 1;
    while (low + step <= end && get(low + step - 1, column) < value) {
      low += step;
      step *= 2;
    }
    long high = Math.min(end, low + step - 1);
    while (low < high) {
      long middle = (low + high) >>> 1;
      if (get(middle, column) < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  void force() {
    for (MappedByteBuffer segment : segments) {
      segment.force();
    }
  }
}
