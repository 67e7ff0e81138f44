package io.gridspan.gateway.compress;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Compresses the chunks of one link when that gets them across sooner. It knows the yield and speed
 * of each method from the chunks it compresses and from a small sample now and then, and keeps them
 * apart by element type and for small and large chunks.
 */
public final class AdaptiveCompressor {
  private static final int MIN_CHUNK_BYTES = 512;
  private static final int SAMPLE_BYTES = 32 * 1024;

  /** Sampling may take one part in this many of the time that the link is busy. */
  private static final int SAMPLING_SHARE = 64;

  private static final long MAX_UNSAMPLED_BYTES = 16 << 20;

  /** A method must save this share of the time, or noise would switch it on and off. */
  private static final double MIN_GAIN = 0.05;

  /**
   * To leave so little, zstd alone has only been comparing long runs, at the speed of memory. A
   * slow timing of that is noise, and a shuffle cannot earn its time.
   */
  private static final double NOTHING_LEFT = 1.0 / 32;

  /** A compressed chunk, whose buffer starts with the free bytes that the caller asked for. */
  public record Compressed(Method method, ByteBuf bytes) {}

  private final Codec codec;
  private final LinkCost link;
  private final ByteBufAllocator allocator;
  private final LongSupplier clockNs;
  private final Profile[] profiles = new Profile[2 * Shuffle.ELEMENT_TAGS];

  public AdaptiveCompressor(
      Codec codec, LinkCost link, ByteBufAllocator allocator, LongSupplier clockNs) {
    this.codec = codec;
    this.link = link;
    this.allocator = allocator;
    this.clockNs = clockNs;
    for (int i = 0; i < profiles.length; i++) {
      profiles[i] = new Profile();
    }
  }

  /** Returns null if the bytes after the chunk's header should travel as they are. */
  public @Nullable Compressed compress(ByteBuf chunk, int headerBytes, int element) {
    int size = chunk.readableBytes() - headerBytes;
    if (size < MIN_CHUNK_BYTES || !codec.isAvailable()) {
      return null;
    }
    ByteBuf body = chunk.slice(chunk.readerIndex() + headerBytes, size);
    int tag = element < Shuffle.ELEMENT_TAGS ? element : 0;
    Profile profile = profiles[2 * tag + (size < SAMPLE_BYTES ? 0 : 1)];
    if (isSampleDue(profile)) {
      sample(profile, body, element);
    }
    profile.unsampledBytes += size;
    Estimate best =
        cost(profile.plain) <= cost(profile.shuffled) ? profile.plain : profile.shuffled;
    if (cost(best) > (1 - MIN_GAIN) * link.uncompressed()) {
      return null;
    }
    ByteBuf out = encode(best, body, element, headerBytes);
    if (out.readableBytes() >= chunk.readableBytes()) {
      out.release();
      return null;
    }
    // A tiny result may wait in a queue, and must not pin the room that the worst case needed.
    return new Compressed(best.method, out.readableBytes() < size / 2 ? shrink(out) : out);
  }

  private double cost(Estimate estimate) {
    boolean nearlyFree = estimate.method == Method.ZSTD && estimate.kept <= NOTHING_LEFT;
    return link.compressed(estimate.kept, nearlyFree ? 0 : estimate.nsPerByte.get());
  }

  private boolean isSampleDue(Profile profile) {
    return profile.unsampledBytes >= MAX_UNSAMPLED_BYTES
        || profile.unsampledBytes * link.uncompressed() >= SAMPLING_SHARE * profile.sampleNs.get();
  }

  private void sample(Profile profile, ByteBuf body, int element) {
    long startNs = clockNs.getAsLong();
    int size = Math.min(body.readableBytes(), SAMPLE_BYTES);
    ByteBuf middle = body.slice((body.readableBytes() - size) / 16 * 8, size);
    encode(profile.plain, middle, element, 0).release();
    if (Shuffle.width(element) > 1 && profile.plain.kept > NOTHING_LEFT) {
      encode(profile.shuffled, middle, element, 0).release();
    } else {
      profile.shuffled.kept = 1;
    }
    profile.sampleNs.add((double) (clockNs.getAsLong() - startNs));
    profile.unsampledBytes = 0;
  }

  private ByteBuf encode(Estimate estimate, ByteBuf body, int element, int headerBytes) {
    int size = body.readableBytes();
    ByteBuf out = allocator.directBuffer(headerBytes + Codec.bound(size)).writerIndex(headerBytes);
    long startNs = clockNs.getAsLong();
    codec.compress(estimate.method, element, body, out);
    estimate.nsPerByte.add((double) (clockNs.getAsLong() - startNs) / size);
    double kept = (double) (out.readableBytes() - headerBytes) / size;
    if (kept <= LinkCost.HIGH_YIELD && estimate.kept > 2 * LinkCost.HIGH_YIELD) {
      // Old timings were of other data, and a first one is of cold code. Let the next few decide.
      estimate.nsPerByte.add(0);
    }
    estimate.kept = kept;
    return out;
  }

  private ByteBuf shrink(ByteBuf roomy) {
    ByteBuf exact = allocator.directBuffer(roomy.readableBytes()).writeBytes(roomy);
    roomy.release();
    return exact;
  }

  /** What is known about one kind of chunk. */
  private static final class Profile {
    final Estimate plain = new Estimate(Method.ZSTD);
    final Estimate shuffled = new Estimate(Method.SHUFFLE_ZSTD);

    /** Starts at zero, so that the first chunks are all sampled and a cold start is forgotten. */
    final RecentMinimum sampleNs = new RecentMinimum(4, 0);

    long unsampledBytes;
  }

  /** What one method last did to one kind of chunk. */
  private static final class Estimate {
    final Method method;

    final RecentMinimum nsPerByte = new RecentMinimum(4, Double.POSITIVE_INFINITY);
    double kept = 1;

    Estimate(Method method) {
      this.method = method;
    }
  }
}
