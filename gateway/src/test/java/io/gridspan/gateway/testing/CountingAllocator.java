package io.gridspan.gateway.testing;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayList;
import java.util.List;

/** An allocator that knows how much is still held, so that a leak fails the test that made it. */
public final class CountingAllocator {
  private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);

  public ByteBufAllocator get() {
    return allocator;
  }

  public long heldBytes() {
    return allocator.metric().usedDirectMemory() + allocator.metric().usedHeapMemory();
  }

  /** A channel without a socket that allocates here. */
  public EmbeddedChannel newChannel() {
    EmbeddedChannel channel = new EmbeddedChannel();
    channel.config().setAllocator(allocator);
    return channel;
  }

  /** Plays a socket that is full, or has room again. */
  public static void setWritable(EmbeddedChannel channel, boolean writable) {
    channel.unsafe().outboundBuffer().setUserDefinedWritability(1, writable);
  }

  /** Takes and releases all that was written to the channel. */
  public static List<byte[]> written(EmbeddedChannel channel) {
    List<byte[]> writes = new ArrayList<>();
    for (ByteBuf next = channel.readOutbound(); next != null; next = channel.readOutbound()) {
      writes.add(ByteBufUtil.getBytes(next));
      next.release();
    }
    return writes;
  }
}
