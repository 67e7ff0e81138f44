package io.gridspan.gateway.compress;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Compresses the chunks of one link when that gets them across sooner. Each chunk is judged by a
 * sample of its own; all that is remembered is how fast this machine is.
 */
public final class AdaptiveCompressor {
  /** A method must save this share of the time, or noise would switch it on and off. */
  private static final double MIN_GAIN = 0.05;

  /** Unless a yield this good would pay for a survey and a shuffle, no survey is made. */
  private static final double HOPED_KEPT = 0.25;

  private static final double SURVEY_NS = 20_000;

  /** After such a pause the caches are cold, and a chunk costs the two gateways up to this long. */
  private static final long PAUSE_NS = 5_000_000;

  private static final double COLD_START_NS = 750_000;

  /** For zeros and other runs of one value, which are compressed on any link. */
  private static final Plan RUNS = new Plan.Whole(false, Plan.NOTHING_LEFT / 2);

  private static final int RUN_PROBES = 64;
  private static final int MAX_RUN_MISSES = 2;

  /** A frame's header and fields, which are no runs, lie within so many bytes. */
  private static final int FIELDS_BYTES = 64;

  /** Below this, fixed costs prevail, and timings say little about larger chunks. */
  private static final int LARGE_BYTES = 32 * 1024;

  /** A compressed chunk, whose buffer starts with the free bytes that the caller asked for. */
  public record Compressed(Method method, ByteBuf bytes) {}

  private final Codec codec;
  private final LinkCost link;
  private final ByteBufAllocator allocator;
  private final LongSupplier clockNs;
  private final Pace[] paces = {new Pace(), new Pace(), new Pace(), new Pace()};
  private long lastChunkNs;

  public AdaptiveCompressor(
      Codec codec, LinkCost link, ByteBufAllocator allocator, LongSupplier clockNs) {
    this.codec = codec;
    this.link = link;
    this.allocator = allocator;
    this.clockNs = clockNs;
    lastChunkNs = clockNs.getAsLong();
  }

  /** Returns null if the bytes after the chunk's header should travel as they are. */
  public @Nullable Compressed compress(ByteBuf chunk, int headerBytes, int element) {
    int size = chunk.readableBytes() - headerBytes;
    if (size < Survey.MIN_CHUNK_BYTES) {
      return null;
    }
    ByteBuf body = chunk.slice(chunk.readerIndex() + headerBytes, size);
    boolean runs = isRuns(body);
    if (!(runs || (isWorthSurvey(size) && outweighsColdStart(size))) || !codec.isAvailable()) {
      return null;
    }
    Plan plan = runs ? RUNS : choose(codec.plans(body, element), size);
    if (plan == null) {
      return null;
    }
    ByteBuf out = allocator.directBuffer(headerBytes + Codec.bound(size)).writerIndex(headerBytes);
    long startNs = clockNs.getAsLong();
    codec.compress(plan, element, body, out);
    lastChunkNs = clockNs.getAsLong();
    pace(plan.method(), size)
        .onTimed((double) (lastChunkNs - startNs), plan.nominalNs(size) * size);
    if (out.readableBytes() >= chunk.readableBytes()) {
      out.release();
      return null;
    }
    // A tiny result may wait in a queue, and must not pin the room that the worst case needed.
    return new Compressed(plan.method(), out.readableBytes() < size / 2 ? shrink(out) : out);
  }

  private boolean outweighsColdStart(int size) {
    long nowNs = clockNs.getAsLong();
    boolean cold = nowNs - lastChunkNs > PAUSE_NS;
    lastChunkNs = nowNs;
    return !cold || (1 - HOPED_KEPT) * size * link.uncompressed() > COLD_START_NS;
  }

  private boolean isWorthSurvey(int size) {
    double slowness = Math.min(1, pace(Method.PLANES, size).slowness());
    double leastNs = slowness * (Plan.SHUFFLE_NS + (SURVEY_NS + 2 * Plan.ZSTD_CALL_NS) / size);
    return link.compressed(HOPED_KEPT, leastNs) < link.uncompressed();
  }

  /** On other data this gives up after three probes, so that a fast link loses no time. */
  private static boolean isRuns(ByteBuf body) {
    int pairs = (body.readableBytes() - FIELDS_BYTES) / Long.BYTES - 1;
    int misses = 0;
    for (int i = 0; i < RUN_PROBES && misses <= MAX_RUN_MISSES; i++) {
      int at = FIELDS_BYTES + Sample.position(i, RUN_PROBES, pairs) * Long.BYTES;
      misses += body.getLongLE(at) == body.getLongLE(at + Long.BYTES) ? 0 : 1;
    }
    return misses <= MAX_RUN_MISSES;
  }

  private @Nullable Plan choose(List<Plan> plans, int size) {
    Plan paced = cheapest(plans, size, true);
    Plan nominal = cheapest(plans, size, false);
    if (nominal == null) {
      return paced;
    }
    Pace pace = pace(nominal.method(), size);
    if (paced != null && paced.method() == nominal.method()) {
      pace.onFastEnough();
      return paced;
    }
    return pace.isRetrialDue() ? nominal : paced;
  }

  /** Null if no plan pays. */
  private @Nullable Plan cheapest(List<Plan> plans, int size, boolean paced) {
    Plan best = null;
    double leastNs = (1 - MIN_GAIN) * link.uncompressed();
    for (Plan plan : plans) {
      double slowness = paced ? pace(plan.method(), size).slowness() : 1;
      double compressNs = slowness * plan.nominalNs(size);
      double ns = link.compressed(plan.kept(), compressNs);
      if (ns <= leastNs) {
        best = plan;
        leastNs = ns;
      }
    }
    return best;
  }

  private Pace pace(Method method, int size) {
    return paces[(method == Method.ZSTD ? 0 : 2) + (size < LARGE_BYTES ? 0 : 1)];
  }

  private ByteBuf shrink(ByteBuf roomy) {
    ByteBuf exact = allocator.directBuffer(roomy.readableBytes()).writeBytes(roomy);
    roomy.release();
    return exact;
  }
}
