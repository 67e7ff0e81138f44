package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.TraceFile;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Copies ranges of a trace's text. It only goes forwards, since the file may be compressed. */
final class Source implements Closeable {
  private final String name;
  private final InputStream in;
  private final byte[] block = new byte[1 << 16];
  private long blockStart;
  private int blockLength;

  Source(TraceFile file) throws IOException {
    this.name = file.name();
    this.in = file.open();
  }

  void copyEvent(long place, OutputStream out) throws IOException {
    copy(Place.offset(place), Place.offset(place) + Place.length(place), out);
  }

  void copy(long from, long to, OutputStream out) throws IOException {
    if (copyUpTo(from, to, out) < to) {
      throw BadTrace.atByte(name, blockStart, "the file has become shorter since it was opened");
    }
  }

  void copyRest(long from, OutputStream out) throws IOException {
    copy(from, from + 1, out);
    copyUpTo(from + 1, Long.MAX_VALUE, out);
  }

  private long copyUpTo(long from, long to, OutputStream out) throws IOException {
    long at = from;
    while (at < to) {
      if (at >= blockStart + blockLength) {
        blockStart += blockLength;
        blockLength = in.readNBytes(block, 0, block.length);
        if (blockLength == 0) {
          break;
        }
      } else {
        int count = (int) (Math.min(to, blockStart + blockLength) - at);
        out.write(block, (int) (at - blockStart), count);
        at += count;
      }
    }
    return at;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
