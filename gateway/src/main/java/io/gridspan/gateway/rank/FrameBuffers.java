package io.gridspan.gateway.rank;

import io.gridspan.gateway.wire.FrameReader;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;

/** Makes a socket read the rest of a large frame straight into that frame's own buffer. */
final class FrameBuffers extends DefaultMaxMessagesRecvByteBufAllocator {
  private static final int READ_BYTES = 32 * 1024;
  private static final int READS_PER_BATCH = 16;

  private final FrameReader reader;

  FrameBuffers(FrameReader reader) {
    super(READS_PER_BATCH);
    this.reader = reader;
  }

  @Override
  public MaxMessageHandle newHandle() {
    return new MaxMessageHandle() {
      @Override
      public int guess() {
        return READ_BYTES;
      }

      @Override
      public ByteBuf allocate(ByteBufAllocator allocator) {
        return reader.nextReadBuffer(READ_BYTES);
      }
    };
  }
}
