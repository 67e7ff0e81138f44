package io.gridspan.gateway.compress;

/** Where a chunk is sampled. */
final class Sample {
  /** With fewer, noise cannot be told from data. */
  static final int MIN_COUNT = 64;

  private static final int WORDS_PER_SAMPLE = 16;

  private Sample() {}

  static int count(Words words) {
    int wanted = Integer.highestOneBit(words.count() / WORDS_PER_SAMPLE);
    return Math.max(MIN_COUNT, Math.min(Entropy.MAX_SAMPLES, wanted));
  }

  /**
   * A position in the i-th of {@code count} equal parts of {@code length}, where the count is a
   * power of two. Its place in the part varies, or records of some sizes would show only one of
   * their columns.
   */
  static int position(int i, int count, int length) {
    int mixed = (i + 1) * 0x9E3779B9;
    mixed = (mixed ^ (mixed >>> 15)) * 0x85EBCA6B;
    long place = ((long) i << 16) + (mixed >>> 16);
    return (int) ((place * length) >>> (16 + Integer.numberOfTrailingZeros(count)));
  }
}
