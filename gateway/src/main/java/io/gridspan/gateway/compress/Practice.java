package io.gridspan.gateway.compress;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import java.util.SplittableRandom;

/**
 * Compresses made-up data until Java has compiled that code. Before then it is up to twenty times
 * slower, and slower than most links.
 */
public final class Practice {
  private static final int CHUNK_BYTES = 64 * 1024;
  private static final int CHUNKS = 320;
  private static final int INTEGERS = 3;
  private static final int DOUBLES = 6;

  private Practice() {}

  public static void run() {
    ByteBufAllocator allocator = PooledByteBufAllocator.DEFAULT;
    LinkCost slowLink = new LinkCost();
    slowLink.onRate(0.001, true);
    ByteBuf[] samples = {noise(allocator), wave(allocator), indices(allocator)};
    ByteBuf expanded = allocator.directBuffer(CHUNK_BYTES);
    try (Codec codec = new Codec()) {
      var compressor = new AdaptiveCompressor(codec, slowLink, allocator, () -> 0);
      for (int i = 0; i < CHUNKS; i++) {
        int sample = i % samples.length;
        int element = sample == samples.length - 1 ? INTEGERS : DOUBLES;
        AdaptiveCompressor.Compressed result = compressor.compress(samples[sample], 0, element);
        if (result != null) {
          codec.expand(result.method(), element, result.bytes(), expanded.clear(), CHUNK_BYTES);
          result.bytes().release();
        }
      }
    } finally {
      expanded.release();
      for (ByteBuf sample : samples) {
        sample.release();
      }
    }
  }

  private static ByteBuf noise(ByteBufAllocator allocator) {
    ByteBuf out = allocator.directBuffer(CHUNK_BYTES);
    SplittableRandom random = new SplittableRandom(1);
    while (out.writerIndex() < CHUNK_BYTES) {
      out.writeDoubleLE(random.nextGaussian());
    }
    return out;
  }

  private static ByteBuf wave(ByteBufAllocator allocator) {
    ByteBuf out = allocator.directBuffer(CHUNK_BYTES);
    while (out.writerIndex() < CHUNK_BYTES) {
      out.writeDoubleLE(2 + Math.sin(out.writerIndex() * 1e-4));
    }
    return out;
  }

  private static ByteBuf indices(ByteBufAllocator allocator) {
    ByteBuf out = allocator.directBuffer(CHUNK_BYTES);
    SplittableRandom random = new SplittableRandom(1);
    for (int index = 0; out.writerIndex() < CHUNK_BYTES; index += random.nextInt(20)) {
      out.writeIntLE(index);
    }
    return out;
  }
}
