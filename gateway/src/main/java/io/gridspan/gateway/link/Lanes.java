package io.gridspan.gateway.link;

import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The frames that wait for a link, gathered into chunks. Plain frames keep their order. Bulk frames
 * keep it within a flow, which is one pair of ranks' messages or all files, and flows take turns.
 */
final class Lanes {
  private static final int BATCH_BYTES = 64 * 1024;
  private static final int MIN_CHUNK_CAPACITY = 128;
  private static final long FILES = -1;

  /** The other bulk frames tell of an end, and must neither pass any nor be passed. */
  private static final long ENDINGS = -2;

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

  /** Flows in the order of their turns, and apart where endings came between them. */
  private final ArrayDeque<Map<Long, ArrayDeque<Chunk>>> periods = new ArrayDeque<>();

  private long plainChunksSent;
  private long queuedBytes;
  private int bulkChunks;

  Lanes(ByteBufAllocator allocator) {
    this.allocator = allocator;
  }

  void add(ByteBuf buffer, int index, int size) {
    boolean isBulk = Frames.isBulk(buffer, index);
    ArrayDeque<Chunk> queue = isBulk ? flow(flowOf(buffer, index)) : plain;
    int chunksBefore = queue.size();
    Chunk chunk = queue.peekLast();
    if (index >= Frames.HEADER_BYTES && Frames.isWorthKeeping(buffer, size)) {
      int start = index - Frames.HEADER_BYTES;
      chunk = new Chunk(buffer.retainedSlice(start, Frames.HEADER_BYTES + size), false);
      queue.add(chunk);
    } else {
      if (chunk == null || !chunk.extensible || chunk.bytes.writerIndex() + size > BATCH_BYTES) {
        int capacity = Math.max(MIN_CHUNK_CAPACITY, Frames.HEADER_BYTES + size);
        chunk = new Chunk(allocator.ioBuffer(capacity).writerIndex(Frames.HEADER_BYTES), true);
        queue.add(chunk);
      }
      chunk.bytes.writeBytes(buffer, index, size);
    }
    chunk.earlierPlainChunks = plainChunksSent + plain.size();
    if (size > chunk.largestFrame) {
      chunk.largestFrame = size;
      chunk.element = Frames.element(buffer, index);
    }
    queuedBytes += size;
    bulkChunks += isBulk ? queue.size() - chunksBefore : 0;
  }

  /** The caller releases the chunk's bytes. */
  @Nullable Chunk pollPlain() {
    Chunk next = plain.poll();
    plainChunksSent += next == null ? 0 : 1;
    return taken(next);
  }

  /** Gives none while a plain frame that came before the next is still here. */
  @Nullable Chunk pollBulk() {
    Map<Long, ArrayDeque<Chunk>> flows = periods.peek();
    if (flows == null) {
      return null;
    }
    Map.Entry<Long, ArrayDeque<Chunk>> first = flows.entrySet().iterator().next();
    Long key = first.getKey();
    ArrayDeque<Chunk> flow = first.getValue();
    if (flow.element().earlierPlainChunks > plainChunksSent) {
      return null;
    }
    Chunk next = flow.remove();
    bulkChunks--;
    flows.remove(key);
    if (!flow.isEmpty()) {
      flows.put(key, flow);
    } else if (flows.isEmpty()) {
      periods.remove();
    }
    return taken(next);
  }

  long queuedBytes() {
    return queuedBytes;
  }

  int bulkChunks() {
    return bulkChunks;
  }

  void clear() {
    for (Chunk chunk = pollPlain(); chunk != null; chunk = pollPlain()) {
      chunk.bytes.release();
    }
    for (Chunk chunk = pollBulk(); chunk != null; chunk = pollBulk()) {
      chunk.bytes.release();
    }
  }

  private static long flowOf(ByteBuf buffer, int index) {
    int channel = Frames.channel(buffer, index);
    if (channel == Frames.MESSAGE_CHANNEL && Frames.type(buffer, index) == Frames.DATA) {
      return ((long) Frames.source(buffer, index) << 31) + Frames.destination(buffer, index);
    }
    return channel == Frames.FILE_CHANNEL ? FILES : ENDINGS;
  }

  private ArrayDeque<Chunk> flow(long key) {
    Map<Long, ArrayDeque<Chunk>> flows = periods.peekLast();
    if (flows == null || flows.containsKey(ENDINGS) != (key == ENDINGS)) {
      flows = new LinkedHashMap<>();
      periods.add(flows);
    }
    return flows.computeIfAbsent(key, unused -> new ArrayDeque<>());
  }

  private @Nullable Chunk taken(@Nullable Chunk chunk) {
    queuedBytes -= chunk == null ? 0 : chunk.bytes.readableBytes() - Frames.HEADER_BYTES;
    return chunk;
  }
}
