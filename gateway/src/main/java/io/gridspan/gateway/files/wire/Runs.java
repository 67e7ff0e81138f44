package io.gridspan.gateway.files.wire;

import static io.gridspan.gateway.files.wire.Extents.PAGE_BYTES;

import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Pieces of a file, in the order in which their data travels. A run is a number of pieces of one
 * length at one stride, so a regular pattern takes 32 bytes however fine it is.
 */
public final class Runs {
  public static final int MAX_RUNS = 2000;
  public static final int MAX_DATA_BYTES = 192 << 10;

  private static final long MAX_OFFSET = 1L << 62;
  private static final int OFFSET = 0;
  private static final int LENGTH = 1;
  private static final int STRIDE = 2;
  private static final int COUNT = 3;
  private static final int FIELDS = 4;

  /** Consecutive pieces that rise within one page, and where their data starts. */
  public record Segment(long page, Extents extents, int at) {}

  private long[] fields = new long[FIELDS];
  private int size;
  private long bytes;

  public static Runs of(long offset, long length) {
    Runs runs = new Runs();
    if (length > 0) {
      runs.add(offset, length);
    }
    return runs;
  }

  static Runs read(ByteBuf in, int count) {
    Runs runs = new Runs();
    runs.fields = new long[FIELDS * Math.max(1, count)];
    for (; runs.size < FIELDS * count; runs.size += FIELDS) {
      for (int field = 0; field < FIELDS; field++) {
        runs.fields[runs.size + field] = in.readLongLE();
      }
      runs.check(runs.size);
    }
    return runs;
  }

  private void check(int run) {
    long offset = fields[run + OFFSET];
    long length = fields[run + LENGTH];
    long count = fields[run + COUNT];
    double last = offset + (count - 1.0) * fields[run + STRIDE];
    if (length < 1
        || count < 1
        || Math.min((double) offset, last) < 0
        || Math.max((double) offset, last) + length > MAX_OFFSET
        || (double) length * count + bytes > MAX_OFFSET) {
      throw new ProtocolException("a run of " + count + " × " + length + " bytes at " + offset);
    }
    bytes += length * count;
  }

  void write(ByteBuf out) {
    for (int field = 0; field < size; field++) {
      out.writeLongLE(fields[field]);
    }
  }

  public int count() {
    return size / FIELDS;
  }

  public long bytes() {
    return bytes;
  }

  public long pieces() {
    long pieces = 0;
    for (int run = 0; run < size; run += FIELDS) {
      pieces += fields[run + COUNT];
    }
    return pieces;
  }

  /** Whether one frame could carry no more. */
  public boolean isFull() {
    return bytes >= MAX_DATA_BYTES || count() >= MAX_RUNS;
  }

  public void add(long offset, long length) {
    bytes += length;
    int run = size - FIELDS;
    if (run >= 0) {
      long count = fields[run + COUNT];
      long gone = offset - fields[run + OFFSET];
      if (count == 1 && gone == fields[run + LENGTH]) {
        fields[run + LENGTH] += length;
        return;
      }
      if (length == fields[run + LENGTH] && (count == 1 || gone == count * fields[run + STRIDE])) {
        fields[run + STRIDE] = gone / count;
        fields[run + COUNT]++;
        return;
      }
    }
    if (size == fields.length) {
      fields = Arrays.copyOf(fields, 2 * size);
    }
    fields[size++] = offset;
    fields[size++] = length;
    fields[size++] = 0;
    fields[size++] = 1;
  }

  /** Its pieces up to the first byte that lies at or after the end. */
  public Runs before(long end) {
    Runs kept = new Runs();
    for (Cursor piece = new Cursor(); piece.hasMore(); piece.skip(piece.length())) {
      long length = Math.min(piece.length(), end - piece.offset());
      if (length > 0) {
        kept.add(piece.offset(), length);
      }
      if (length < piece.length()) {
        break;
      }
    }
    return kept;
  }

  /** For runs of no more than a frame's data. */
  public List<Segment> segments() {
    List<Segment> segments = new ArrayList<>();
    int[] bounds = new int[16];
    int at = 0;
    for (Cursor piece = new Cursor(); piece.hasMore(); ) {
      long page = piece.offset() / PAGE_BYTES;
      int used = 0;
      while (piece.hasMore() && piece.offset() / PAGE_BYTES == page) {
        int start = (int) (piece.offset() % PAGE_BYTES);
        if (used > 0 && start < bounds[used - 1]) {
          break;
        }
        if (used == 0 || start > bounds[used - 1]) {
          bounds = used == bounds.length ? Arrays.copyOf(bounds, 2 * used) : bounds;
          bounds[used] = start;
          used += 2;
        }
        int length = (int) Math.min(piece.length(), PAGE_BYTES - start);
        bounds[used - 1] = start + length;
        piece.skip(length);
      }
      Extents extents = new Extents(Arrays.copyOf(bounds, used));
      segments.add(new Segment(page, extents, at));
      at += extents.bytes();
    }
    return segments;
  }

  public Cursor cursor() {
    return new Cursor();
  }

  /** A place among the pieces. */
  public final class Cursor {
    private int run;
    private long piece;
    private long done;

    public boolean hasMore() {
      return run < size;
    }

    public long offset() {
      return fields[run + OFFSET] + piece * fields[run + STRIDE] + done;
    }

    /** What is left of the current piece. */
    public long length() {
      return fields[run + LENGTH] - done;
    }

    /** By no more than {@link #length}. */
    public void skip(long length) {
      done += length;
      if (done == fields[run + LENGTH]) {
        done = 0;
        if (++piece == fields[run + COUNT]) {
          piece = 0;
          run += FIELDS;
        }
      }
    }
  }
}
