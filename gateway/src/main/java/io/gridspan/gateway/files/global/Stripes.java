package io.gridspan.gateway.files.global;

import io.gridspan.gateway.files.wire.PackedIo;
import java.io.IOException;
import java.nio.channels.FileChannel;

/**
 * One application's share of a file: {@code width} bytes from {@code start} in every {@code round}
 * bytes. A <em>position</em> counts in the share, as in the application's copy, and an
 * <em>offset</em> in the whole file.
 */
record Stripes(long start, long width, long round) {
  static final Stripes WHOLE = new Stripes(0, 1, 1);

  /** Stripes with less between them are moved together with their gaps, in one call. */
  private static final int NARROW_GAP = 4096;

  private static final int MAX_SPAN = 1 << 20;

  /** Each application has as many elements in a round as it has ranks. */
  static Stripes of(int[] ranks, int application, int elementBytes) {
    long before = 0;
    long all = 0;
    for (int other = 0; other < ranks.length; other++) {
      before += other < application ? ranks[other] : 0;
      all += ranks[other];
    }
    long own = ranks[application];
    return own == all
        ? WHOLE
        : new Stripes(before * elementBytes, own * elementBytes, all * elementBytes);
  }

  /** How many of a file's first so many bytes are in the share. */
  long shareOf(long fileBytes) {
    return fileBytes / round * width + Math.max(0, Math.min(width, fileBytes % round - start));
  }

  /** The size of the shortest file whose share is this large. It fails if that overflows. */
  long fileBytesFor(long shareBytes) {
    return shareBytes == 0 ? 0 : offsetOf(shareBytes - 1) + 1;
  }

  private long offsetOf(long position) {
    return Math.addExact(Math.multiplyExact(position / width, round), start + position % width);
  }

  /** What lies after the file's end reads as zeros. */
  byte[] read(FileChannel file, long position, int length) throws IOException {
    byte[] data = new byte[length];
    move(file, position, data, false);
    return data;
  }

  /** It may write the gaps back, so nobody else may be writing the file. */
  void write(FileChannel file, long position, byte[] data) throws IOException {
    move(file, position, data, true);
  }

  private void move(FileChannel file, long position, byte[] data, boolean writes)
      throws IOException {
    for (int at = 0; at < data.length; ) {
      long offset = offsetOf(position + at);
      long reach =
          round - width < NARROW_GAP
              ? shareOf(offset + MAX_SPAN) - (position + at)
              : width - (position + at) % width;
      int length = (int) Math.min(data.length - at, reach);
      int spanBytes = (int) (fileBytesFor(position + at + length) - offset);
      if (spanBytes > length) {
        byte[] span = new byte[spanBytes];
        PackedIo.read(file, offset, span, 0, spanBytes);
        exchange(span, position + at, data, at, writes);
        if (writes) {
          PackedIo.write(file, offset, span, 0, spanBytes);
        }
      } else if (writes) {
        PackedIo.write(file, offset, data, at, length);
      } else {
        PackedIo.read(file, offset, data, at, length);
      }
      at += length;
    }
  }

  /** Copies the share's bytes into or out of a span that starts at this position. */
  private void exchange(byte[] span, long position, byte[] data, int at, boolean intoSpan) {
    long leftInStripe = width - position % width;
    for (int inSpan = 0; inSpan < span.length; leftInStripe = width) {
      int length = (int) Math.min(leftInStripe, span.length - inSpan);
      if (intoSpan) {
        System.arraycopy(data, at, span, inSpan, length);
      } else {
        System.arraycopy(span, inSpan, data, at, length);
      }
      at += length;
      inSpan += length + (int) (round - width);
    }
  }
}
