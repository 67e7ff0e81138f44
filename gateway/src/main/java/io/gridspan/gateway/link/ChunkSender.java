package io.gridspan.gateway.link;

import io.gridspan.gateway.compress.AdaptiveCompressor;
import io.gridspan.gateway.compress.LinkCost;
import io.gridspan.gateway.compress.Method;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import org.jspecify.annotations.Nullable;

/**
 * The sending half of a link: it numbers and compresses chunks as the socket gets room for them.
 */
final class ChunkSender implements FrameTarget {
  /** Smaller writes are mostly fixed cost, and say nothing about the cost of a byte. */
  private static final int TIMED_BYTES = 32 * 1024;

  private final Channel channel;
  private final Traffic traffic;
  private final LinkCost cost;
  private final @Nullable AdaptiveCompressor compressor;
  private final Lanes lanes;
  private int sequence;
  private boolean flushing;
  private boolean closed;

  ChunkSender(
      Channel channel, Traffic traffic, LinkCost cost, @Nullable AdaptiveCompressor compressor) {
    this.channel = channel;
    this.traffic = traffic;
    this.cost = cost;
    this.compressor = compressor;
    this.lanes = new Lanes(channel.alloc());
  }

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    if (!closed) {
      traffic.countFrame(buffer, index, size);
      lanes.add(buffer, index, size);
    }
  }

  @Override
  public long queuedBytes() {
    return lanes.queuedBytes();
  }

  @Override
  public void flush() {
    // A write that frees the socket calls back here, from inside the loop below.
    if (flushing) {
      return;
    }
    flushing = true;
    try {
      Lanes.Chunk chunk;
      while (channel.isWritable() && (chunk = lanes.poll()) != null) {
        send(encode(chunk));
      }
    } finally {
      flushing = false;
    }
  }

  void close() {
    closed = true;
    lanes.clear();
  }

  private ByteBuf encode(Lanes.Chunk chunk) {
    ByteBuf bytes = chunk.bytes;
    int expanded = bytes.readableBytes() - Frames.HEADER_BYTES;
    Method method = Method.NONE;
    AdaptiveCompressor.Compressed compressed =
        compressor == null
            ? null
            : compressor.compress(bytes, Frames.HEADER_BYTES, chunk.element());
    if (compressed != null) {
      bytes.release();
      bytes = compressed.bytes();
      method = compressed.method();
    }
    LinkFrames.stampChunk(bytes, method, chunk.element(), sequence++, expanded);
    return bytes;
  }

  private void send(ByteBuf bytes) {
    int size = bytes.readableBytes();
    long startNs = size < TIMED_BYTES ? 0 : System.nanoTime();
    channel.writeAndFlush(bytes, channel.voidPromise());
    if (size >= TIMED_BYTES) {
      cost.onSent(size, System.nanoTime() - startNs);
    }
  }
}
