package io.gridspan.gateway.rank;

import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * What waits for one rank. A rank may not read for hours, so small frames are packed into blocks
 * and a large one keeps its buffer only if it nearly fills it.
 */
final class Outbox implements FrameTarget {
  private static final int FIRST_BLOCK_BYTES = 128;
  private static final int LARGEST_BLOCK_BYTES = 64 * 1024;

  private final Channel channel;
  private final ArrayDeque<ByteBuf> blocks = new ArrayDeque<>();

  /** The last of the blocks, if more may be copied into it. */
  private @Nullable ByteBuf open;

  private long queuedBytes;
  private boolean started;
  private boolean flushing;
  private boolean closed;

  Outbox(Channel channel) {
    this.channel = channel;
  }

  /** Sends the welcome, and then what ranks that were welcomed sooner have sent meanwhile. */
  void start(ByteBuf welcome) {
    started = true;
    channel.writeAndFlush(welcome, channel.voidPromise());
    flush();
  }

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    if (closed) {
      return;
    }
    queuedBytes += size;
    if (Frames.isWorthKeeping(buffer, size)) {
      blocks.add(buffer.retainedSlice(index, size));
      open = null;
      return;
    }
    int copied = 0;
    if (open != null) {
      copied = Math.min(size, open.writableBytes());
      open.writeBytes(buffer, index, copied);
    }
    if (copied < size) {
      // Blocks double, so a lone frame takes little room and a flood takes few blocks.
      int usual =
          open == null ? FIRST_BLOCK_BYTES : Math.min(2 * open.capacity(), LARGEST_BLOCK_BYTES);
      open = channel.alloc().ioBuffer(Math.max(usual, size - copied));
      blocks.add(open.writeBytes(buffer, index + copied, size - copied));
    }
  }

  @Override
  public void flush() {
    // A write that frees the socket calls back here, from inside the loop below.
    if (!started || flushing) {
      return;
    }
    flushing = true;
    try {
      while (!blocks.isEmpty() && channel.isWritable()) {
        writeWhileThereIsRoom();
        channel.flush();
      }
    } finally {
      flushing = false;
    }
  }

  @Override
  public long queuedBytes() {
    return queuedBytes;
  }

  /** Drops what waits, and all that comes later. */
  void close() {
    closed = true;
    open = null;
    queuedBytes = 0;
    while (!blocks.isEmpty()) {
      blocks.remove().release();
    }
  }

  private void writeWhileThereIsRoom() {
    do {
      ByteBuf block = blocks.remove();
      queuedBytes -= block.readableBytes();
      if (blocks.isEmpty()) {
        open = null;
      }
      channel.write(block, channel.voidPromise());
    } while (!blocks.isEmpty() && channel.isWritable());
  }
}
