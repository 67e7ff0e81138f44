package io.gridspan.gateway.compress;

import java.util.Arrays;
import java.util.List;

/**
 * Finds a chunk's best {@link Layout} from a sample: the stride and order by the lengths of the
 * differences, and then by the entropy of each plane whether to take them, and what to pack.
 */
final class LayoutSearch {
  private static final int STRIDE_SAMPLES = 32;

  /** What a longer stride must save per element, since the best of many looks good by chance. */
  private static final int STRIDE_MARGIN_BITS = 1;

  /** A plane that keeps more is not worth zstd's time. */
  private static final double MAX_PLANE_KEPT = 0.92;

  /** Differences must save this share of the chunk to earn their time. */
  private static final double MIN_DIFFERENCES_GAIN = 0.01;

  private static final double BUSY_ENTROPY = 0.02;
  private static final double LOW_ENTROPY = 0.35;
  private static final int FRAME_BYTES = 20;
  private static final int HUFFMAN_TABLE_BYTES = 60;

  private final Words words;
  private final Entropy entropy = new Entropy();

  /** By order. An element is kept in a long's high bytes, where it overflows as it would alone. */
  private final long[][] samples = new long[Layout.MAX_ORDER + 1][Entropy.MAX_SAMPLES];

  private final long[] recent = new long[Layout.MAX_ORDER + 1];
  private final int[] strideBits = new int[Layout.MAX_STRIDE + 1];
  private int widthShift;
  private long elementMask;

  LayoutSearch(Words words) {
    this.words = words;
  }

  /** The best with one pass of differences at most, and a better one with two if there is one. */
  List<Plan> best(int width, int size) {
    widthShift = Integer.numberOfTrailingZeros(width);
    elementMask = -1L << (Long.SIZE - width * Byte.SIZE);
    int elements = words.count() * Long.BYTES / width;
    int count = Sample.count(words);
    int stride = bestStride(elements);
    for (int i = 0; i < count; i++) {
      sample(i, Sample.position(i, count, elements), stride);
    }
    int low = bestOrder(1, Differences.ORDERS_PER_PASS, count);
    int high = low == Differences.ORDERS_PER_PASS ? bestOrder(low, Layout.MAX_ORDER, count) : low;
    Plan unchanged = estimate(width, 1, 0, count, size);
    Plan onePass = estimate(width, stride, low, count, size);
    Plan quick = onePass.kept() < unchanged.kept() - MIN_DIFFERENCES_GAIN ? onePass : unchanged;
    return high > low ? List.of(quick, estimate(width, stride, high, count, size)) : List.of(quick);
  }

  private int bestStride(int elements) {
    Arrays.fill(strideBits, 0);
    for (int i = 0; i < STRIDE_SAMPLES; i++) {
      addStrideBits(Sample.position(i, STRIDE_SAMPLES, elements));
    }
    int best = 1;
    for (int stride = 2; stride <= Layout.MAX_STRIDE; stride++) {
      if (strideBits[stride] < strideBits[best] - STRIDE_MARGIN_BITS * STRIDE_SAMPLES) {
        best = stride;
      }
    }
    return best;
  }

  private void addStrideBits(int at) {
    long value = element(at);
    for (int stride = 1; stride <= Layout.MAX_STRIDE; stride++) {
      strideBits[stride] += bits(value - element(at - stride));
    }
  }

  private void sample(int i, int at, int stride) {
    for (int back = 0; back <= Layout.MAX_ORDER; back++) {
      recent[back] = element(at - back * stride);
    }
    for (int order = 0; order <= Layout.MAX_ORDER; order++) {
      samples[order][i] = recent[0];
      for (int back = 0; back < Layout.MAX_ORDER - order; back++) {
        recent[back] -= recent[back + 1];
      }
    }
  }

  /** By the spread of the differences, since a constant slope costs nothing. */
  private int bestOrder(int lowest, int highest, int count) {
    int best = lowest;
    int leastBits = Integer.MAX_VALUE;
    for (int order = lowest; order <= highest; order++) {
      int sum = 0;
      for (int i = 1; i < count; i++) {
        sum += bits(samples[order][i] - samples[order][i - 1]);
      }
      if (sum < leastBits) {
        best = order;
        leastBits = sum;
      }
    }
    return best;
  }

  /** Once for each order, since it adds the bias to the samples. */
  private Plan estimate(int width, int stride, int order, int count, int size) {
    for (int i = 0; order > 0 && i < count; i++) {
      samples[order][i] += Differences.BIAS & elementMask;
    }
    int planeBytes = words.count() * Long.BYTES / width;
    double bytes = Codec.CHECKSUM_BYTES + Layout.BYTES + Words.headBytes(size);
    int packed = 0;
    int busyPlanes = 0;
    for (int plane = 0; plane < width; plane++) {
      double share = entropy.ofByte(samples[order], count, Long.BYTES - width + plane);
      double packedBytes = FRAME_BYTES + coded(share) * (planeBytes + HUFFMAN_TABLE_BYTES);
      if (packedBytes < MAX_PLANE_KEPT * planeBytes) {
        packed |= 1 << plane;
        busyPlanes += share > BUSY_ENTROPY ? 1 : 0;
        bytes += packedBytes;
      } else {
        bytes += planeBytes;
      }
    }
    return new Plan.Shuffled(new Layout(width, stride, order, packed), bytes / size, busyPlanes);
  }

  /** A Huffman code has at least one bit, so zstd stays well above an entropy that is low. */
  private static double coded(double share) {
    return share + Math.max(0, Math.min(share, (LOW_ENTROPY - share) / 3));
  }

  /** Zero before the first. */
  private long element(int index) {
    if (index < 0) {
      return 0;
    }
    int lastByte = ((index + 1) << widthShift) - 1;
    return (words.values()[lastByte >> 3] << ((7 - (lastByte & 7)) << 3)) & elementMask;
  }

  /** The length of a difference, plus a constant for narrow elements. */
  private int bits(long difference) {
    return Long.SIZE - Long.numberOfLeadingZeros(Math.abs(difference) | ~elementMask);
  }
}
