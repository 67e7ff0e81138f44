package io.gridspan.gateway.compress;

/**
 * Lets elements of any width be treated as words. It cuts the elements into as many equal parts as
 * a word has room for, and gives word i the i-th element of each part. Neighbouring elements are
 * then in neighbouring words.
 */
final class Interleave {
  private Interleave() {}

  static void apply(Words words, int width) {
    int half = words.count() / 2;
    for (int bits = Integer.SIZE; bits >= width * Byte.SIZE; bits /= 2) {
      for (int start = 0; start < half; start += Words.STEPS_PER_CALL) {
        int end = Math.min(half, start + Words.STEPS_PER_CALL);
        zip(words.values(), words.spare(), start, end, half, bits);
      }
      words.swap();
    }
  }

  static void undo(Words words, int width) {
    int half = words.count() / 2;
    for (int bits = width * Byte.SIZE; bits <= Integer.SIZE; bits *= 2) {
      for (int start = 0; start < half; start += Words.STEPS_PER_CALL) {
        int end = Math.min(half, start + Words.STEPS_PER_CALL);
        unzip(words.values(), words.spare(), start, end, half, bits);
      }
      words.swap();
    }
  }

  private static void zip(long[] from, long[] to, int start, int end, int half, int bits) {
    long mask = Shuffle.evenPieces(bits);
    for (int i = start; i < end; i++) {
      long first = from[i];
      long second = from[half + i];
      long traded = ((first >>> bits) ^ second) & mask;
      to[2 * i] = first ^ (traded << bits);
      to[2 * i + 1] = second ^ traded;
    }
  }

  private static void unzip(long[] from, long[] to, int start, int end, int half, int bits) {
    long mask = Shuffle.evenPieces(bits);
    for (int i = start; i < end; i++) {
      long first = from[2 * i];
      long second = from[2 * i + 1];
      long traded = ((first >>> bits) ^ second) & mask;
      to[i] = first ^ (traded << bits);
      to[half + i] = second ^ traded;
    }
  }
}
