package io.gridspan.gateway.files.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Moves packed data to and from its places in a file. */
public final class PackedIo {
  /** A read of this many more bytes costs as much as one more system call. */
  private static final int WORTH_A_CALL = 4096;

  private PackedIo() {}

  /** What lies after the file's end is left as it is. Returns how much was read. */
  public static int read(FileChannel file, long offset, byte[] data, int at, int length)
      throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(data, at, length).slice();
    while (buffer.hasRemaining()) {
      if (file.read(buffer, offset + buffer.position()) < 0) {
        break;
      }
    }
    return buffer.position();
  }

  public static void write(FileChannel file, long offset, byte[] data, int at, int length)
      throws IOException {
    ByteBuffer buffer = ByteBuffer.wrap(data, at, length).slice();
    while (buffer.hasRemaining()) {
      file.write(buffer, offset + buffer.position());
    }
  }

  public static void read(FileChannel file, long page, Extents extents, byte[] data, int at)
      throws IOException {
    long base = page * Extents.PAGE_BYTES;
    if (isDense(extents)) {
      Extents span = extents.span();
      byte[] whole = new byte[span.bytes()];
      read(file, base + span.start(0), whole, 0, whole.length);
      span.copy(whole, 0, extents, data, at);
      return;
    }
    for (int stretch = 0; stretch < extents.count(); at += extents.length(stretch++)) {
      read(file, base + extents.start(stretch), data, at, extents.length(stretch));
    }
  }

  /** Whether one call for its whole span is cheaper than one for each stretch. */
  public static boolean isDense(Extents extents) {
    return extents.count() > 1 && extents.span().bytes() / extents.count() < WORTH_A_CALL;
  }

  /** It touches no byte between the pieces, since another process may be writing those. */
  public static void write(FileChannel file, Runs runs, byte[] data) throws IOException {
    int at = 0;
    for (Runs.Cursor piece = runs.cursor(); piece.hasMore(); piece.skip(piece.length())) {
      write(file, piece.offset(), data, at, (int) piece.length());
      at += (int) piece.length();
    }
  }
}
