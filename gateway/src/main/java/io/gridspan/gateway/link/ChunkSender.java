package io.gridspan.gateway.link;

import io.gridspan.gateway.compress.AdaptiveCompressor;
import io.gridspan.gateway.compress.Method;
import io.gridspan.gateway.packet.PacketSender;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.jspecify.annotations.Nullable;

/** Queues a link's frames, and compresses them into chunks as its streams get room. */
final class ChunkSender implements FrameTarget, PacketSender.Source {
  private final Traffic traffic;
  private final @Nullable AdaptiveCompressor compressor;
  private final Runnable pump;
  private final Runnable onFileData;
  private final Lanes lanes;
  private boolean closed;

  ChunkSender(
      ByteBufAllocator allocator,
      Traffic traffic,
      @Nullable AdaptiveCompressor compressor,
      Runnable pump,
      Runnable onFileData) {
    this.traffic = traffic;
    this.compressor = compressor;
    this.pump = pump;
    this.onFileData = onFileData;
    this.lanes = new Lanes(allocator);
  }

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    if (!closed) {
      traffic.countFrame(buffer, index, size);
      lanes.add(buffer, index, size);
      if (Frames.channel(buffer, index) == Frames.FILE_CHANNEL
          && Frames.fileBytes(buffer, index, size) > 0) {
        onFileData.run();
      }
    }
  }

  @Override
  public long queuedBytes() {
    return lanes.queuedBytes();
  }

  @Override
  public void flush() {
    pump.run();
  }

  @Override
  public @Nullable ByteBuf pollPlain() {
    Lanes.Chunk chunk = lanes.pollPlain();
    return chunk == null ? null : encode(chunk);
  }

  @Override
  public @Nullable ByteBuf pollBulk() {
    Lanes.Chunk chunk = lanes.pollBulk();
    return chunk == null ? null : encode(chunk);
  }

  @Override
  public int bulkWaiting() {
    return lanes.bulkChunks();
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
    LinkFrames.stampChunk(bytes, method, chunk.element(), expanded);
    return bytes;
  }
}
