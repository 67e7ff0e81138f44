package io.gridspan.gateway.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a byte stream into frames whose 16-byte header starts with the length of the body. The
 * length is checked before anything is allocated for it.
 *
 * <p>Unlike a cumulating decoder, it gives a frame that spans reads a buffer of its own, which the
 * socket can fill directly and a queue can keep without pinning anything else.
 */
public final class FrameReader {
  /** Left free before a frame for a link's header, and after it for the next frame's. */
  private static final int MARGIN_BYTES = Frames.HEADER_BYTES;

  private final ByteBufAllocator allocator;
  private final FrameSink sink;
  private final ByteBuf header = Unpooled.wrappedBuffer(new byte[Frames.HEADER_BYTES]).clear();
  private int maxBodyBytes;
  private @Nullable ByteBuf unfinished;
  private int unfinishedSize;
  private boolean closed;

  public FrameReader(ByteBufAllocator allocator, int maxBodyBytes, FrameSink sink) {
    this.allocator = allocator;
    this.maxBodyBytes = maxBodyBytes;
    this.sink = sink;
  }

  /** Changes the limit from the next frame on. */
  public void allow(int maxBodyBytes) {
    this.maxBodyBytes = maxBodyBytes;
  }

  public boolean isInsideFrame() {
    return unfinished != null || header.isReadable();
  }

  /** The buffer that the next read should fill and then pass to {@link #read}. */
  public ByteBuf nextReadBuffer(int usualBytes) {
    ByteBuf frame = unfinished;
    return frame != null && frame.writableBytes() >= usualBytes
        ? frame.retain()
        : allocator.ioBuffer(usualBytes);
  }

  /** Passes on every frame that these bytes complete, and releases them. */
  @SuppressWarnings("ReferenceEquality") // Buffers are equal by content; identity is meant.
  public void read(ByteBuf in) {
    try {
      if (in == unfinished) {
        if (in.readableBytes() < unfinishedSize) {
          return;
        }
        unfinished = null;
        in.release();
      }
      while (!closed && in.isReadable()) {
        step(in);
      }
    } finally {
      in.release();
    }
  }

  /** Drops an unfinished frame, and all that is read from now on. */
  public void close() {
    closed = true;
    if (unfinished != null) {
      unfinished.release();
      unfinished = null;
    }
  }

  private void step(ByteBuf in) {
    if (unfinished != null) {
      extend(unfinished, in);
    } else if (header.isReadable() || in.readableBytes() < Frames.HEADER_BYTES) {
      header.writeBytes(in, Math.min(header.writableBytes(), in.readableBytes()));
      if (!header.isWritable()) {
        extend(begin(Frames.checkedSize(header, 0, maxBodyBytes)), header);
        header.clear();
      }
    } else {
      int index = in.readerIndex();
      int size = Frames.checkedSize(in, index, maxBodyBytes);
      if (size <= in.readableBytes()) {
        sink.onFrame(in.skipBytes(size), index, size);
      } else {
        extend(begin(size), in);
      }
    }
  }

  private ByteBuf begin(int size) {
    unfinishedSize = size;
    unfinished = allocator.ioBuffer(size + 2 * MARGIN_BYTES).setIndex(MARGIN_BYTES, MARGIN_BYTES);
    return unfinished;
  }

  private void extend(ByteBuf frame, ByteBuf in) {
    frame.writeBytes(in, Math.min(unfinishedSize - frame.readableBytes(), in.readableBytes()));
    if (frame.readableBytes() == unfinishedSize) {
      unfinished = null;
      try {
        sink.onFrame(frame, MARGIN_BYTES, unfinishedSize);
      } finally {
        frame.release();
      }
    }
  }
}
