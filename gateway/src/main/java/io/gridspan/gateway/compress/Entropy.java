package io.gridspan.gateway.compress;

import java.util.Arrays;

/**
 * Estimates the entropy of a source of bytes from a few of them. Plain frequencies would make noise
 * look compressible, since a small sample misses most values; Grassberger's estimator replaces the
 * logarithm of a count n with G(n), which corrects for that.
 */
final class Entropy {
  static final int MAX_SAMPLES = 256;

  private static final double EULER_GAMMA = 0.5772156649;
  private static final int ONE = 1 << 12;

  /** By how much n G(n) grows from n to n + 1, in fixed point. */
  private static final int[] GROWTH = growth();

  private final char[] counts = new char[256];
  private int scaledCount;
  private double logCount;
  private double noiseNats;

  private static int[] growth() {
    int[] growth = new int[MAX_SAMPLES];
    double g = -EULER_GAMMA - Math.log(2);
    double before = 0;
    for (int n = 1; n <= MAX_SAMPLES; n++) {
      g += n % 2 == 0 ? 2.0 / (n - 1) : 0;
      growth[n - 1] = (int) Math.round((n * g - before) * ONE);
      before = n * g;
    }
    return growth;
  }

  /** The entropy of one byte of the samples, as a share of its eight bits. */
  double ofByte(long[] samples, int count, int index) {
    Arrays.fill(counts, (char) 0);
    int shift = index * Byte.SIZE;
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += GROWTH[counts[(int) (samples[i] >>> shift) & 0xFF]++];
    }
    if (count != scaledCount) {
      scaledCount = count;
      logCount = Math.log(count);
      noiseNats = ofNoise(count);
    }
    double nats = logCount - (double) sum / ONE / count;
    return Math.max(0, Math.min(1, nats / noiseNats));
  }

  /** What the estimator gives for noise. It still falls short by E1(x), approximated here. */
  private static double ofNoise(int count) {
    double x = 2.0 * count / 256;
    return Math.log(256) - Math.exp(-x) * Math.log(1 + 1 / x) * 0.86;
  }
}
