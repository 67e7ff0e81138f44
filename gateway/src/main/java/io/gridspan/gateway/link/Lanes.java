package io.gridspan.gateway.link;

import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * The frames that wait for a link, gathered into chunks. The plain lane goes first. A bulk chunk
 * never passes an earlier plain frame, but gets a turn now and then so that it cannot starve.
 */
final class Lanes {
  private static final int BATCH_BYTES = 64 * 1024;
  private static final int PLAIN_BYTES_PER_TURN = 256 * 1024;
  private static final int MIN_CHUNK_CAPACITY = 128;

  /** Whole frames, after room for the chunk's header. */
  static final class Chunk {
    final ByteBuf bytes;
    private final boolean extensible;
    private long earlierPlainChunks;
    private int largestFrame;
    private int element;

    private Chunk(ByteBuf bytes, boolean extensible) {
      this.bytes = bytes;
      this.extensible = extensible;
    }

    /** The element tag of its largest frame. */
    int element() {
      return element;
    }
  }

  private final ByteBufAllocator allocator;
  private final ArrayDeque<Chunk> plain = new ArrayDeque<>();
  private final ArrayDeque<Chunk> bulk = new ArrayDeque<>();
  private long plainChunksSent;
  private long plainBytesThisTurn;
  private long queuedBytes;

  Lanes(ByteBufAllocator allocator) {
    this.allocator = allocator;
  }

  void add(ByteBuf buffer, int index, int size) {
    ArrayDeque<Chunk> lane = Frames.isBulk(buffer, index) ? bulk : plain;
    Chunk chunk = lane.peekLast();
    if (index >= Frames.HEADER_BYTES && Frames.isWorthKeeping(buffer, size)) {
      int start = index - Frames.HEADER_BYTES;
      chunk = new Chunk(buffer.retainedSlice(start, Frames.HEADER_BYTES + size), false);
      lane.add(chunk);
    } else {
      if (chunk == null || !chunk.extensible || chunk.bytes.writerIndex() + size > BATCH_BYTES) {
        int capacity = Math.max(MIN_CHUNK_CAPACITY, Frames.HEADER_BYTES + size);
        chunk = new Chunk(allocator.ioBuffer(capacity).writerIndex(Frames.HEADER_BYTES), true);
        lane.add(chunk);
      }
      chunk.bytes.writeBytes(buffer, index, size);
    }
    chunk.earlierPlainChunks = plainChunksSent + plain.size();
    if (size > chunk.largestFrame) {
      chunk.largestFrame = size;
      chunk.element = Frames.element(buffer, index);
    }
    queuedBytes += size;
  }

  /** The caller releases the chunk's bytes. */
  @Nullable Chunk poll() {
    Chunk next = bulk.peek();
    if (next != null
        && next.earlierPlainChunks <= plainChunksSent
        && (plain.isEmpty() || plainBytesThisTurn >= PLAIN_BYTES_PER_TURN)) {
      bulk.remove();
      plainBytesThisTurn = 0;
    } else {
      next = plain.poll();
      if (next == null) {
        return null;
      }
      plainChunksSent++;
      plainBytesThisTurn = bulk.isEmpty() ? 0 : plainBytesThisTurn + next.bytes.readableBytes();
    }
    queuedBytes -= next.bytes.readableBytes() - Frames.HEADER_BYTES;
    return next;
  }

  long queuedBytes() {
    return queuedBytes;
  }

  void clear() {
    for (Chunk chunk = poll(); chunk != null; chunk = poll()) {
      chunk.bytes.release();
    }
  }
}
