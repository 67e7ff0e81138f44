package io.gridspan.gateway.compress;

import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The body of {@link Method#PLANES}: a {@link Layout}, the bytes before the first word, and then
 * each plane, either as it is or as a u32 length and a zstd frame. All buffers are little-endian.
 */
final class Planes {
  private final Words words;
  private final Shuffle shuffle;
  private final Zstd zstd;
  private final ByteBuffer staging =
      ByteBuffer.allocateDirect(Frames.MAX_FRAME_BYTES).order(ByteOrder.LITTLE_ENDIAN);

  Planes(Words words, Zstd zstd) {
    this.words = words;
    this.shuffle = new Shuffle(words);
    this.zstd = zstd;
  }

  void encode(Layout layout, ByteBuffer chunk, ByteBuffer out) {
    words.load(chunk);
    Interleave.apply(words, layout.width());
    Differences.take(words, layout);
    shuffle.fromWords();

    ByteBuffer header = take(out, Layout.BYTES);
    out.put(take(chunk, Words.headBytes(chunk.limit())));
    for (int plane = 0; plane < layout.width(); plane++) {
      if (!layout.isPacked(plane) || !pack(plane, layout.width(), out)) {
        layout = layout.storing(plane);
        write(plane, layout.width(), out);
      }
    }
    layout.write(header);
  }

  void decode(ByteBuffer in, ByteBuffer chunk) {
    Layout layout = Layout.read(take(in, Layout.BYTES));
    words.resize(chunk.limit());
    chunk.put(take(in, Words.headBytes(chunk.limit())));
    int planeBytes = chunk.remaining() / layout.width();
    for (int plane = 0; plane < layout.width(); plane++) {
      if (layout.isPacked(plane)) {
        zstd.expand(take(in, take(in, Integer.BYTES).getInt()), staging.clear().limit(planeBytes));
        read(plane, layout.width(), staging.flip());
      } else {
        read(plane, layout.width(), take(in, planeBytes));
      }
    }
    if (in.hasRemaining()) {
      throw new ProtocolException("a chunk with " + in.remaining() + " bytes after its last plane");
    }

    shuffle.toWords();
    Differences.undo(words, layout);
    Interleave.undo(words, layout.width());
    words.store(chunk);
  }

  /** Appends nothing and returns false if the plane does not shrink. */
  private boolean pack(int plane, int width, ByteBuffer out) {
    write(plane, width, staging.clear());
    int start = out.position();
    zstd.compressPlane(staging.flip(), out.putInt(0));
    int used = out.position() - start;
    if (used >= staging.limit()) {
      out.position(start);
      return false;
    }
    out.putInt(start, used - Integer.BYTES);
    return true;
  }

  /** A word holds several narrow elements, so their plane is several rows. */
  private void write(int plane, int width, ByteBuffer out) {
    for (int row = plane; row < Shuffle.ROWS; row += width) {
      shuffle.writeRow(row, out);
    }
  }

  private void read(int plane, int width, ByteBuffer in) {
    for (int row = plane; row < Shuffle.ROWS; row += width) {
      shuffle.readRow(row, in);
    }
  }

  private static ByteBuffer take(ByteBuffer buffer, int bytes) {
    if (bytes < 0 || bytes > buffer.remaining()) {
      throw new ProtocolException(
          "a chunk with a part of " + bytes + " bytes where " + buffer.remaining() + " are left");
    }
    int start = buffer.position();
    return buffer.position(start + bytes).slice(start, bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
