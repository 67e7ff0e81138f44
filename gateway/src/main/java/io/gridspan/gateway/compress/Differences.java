package io.gridspan.gateway.compress;

/**
 * Sorts words into the columns of their records, and replaces each column with its differences.
 * These are of integers, modulo 2^64, so every bit pattern comes back as it was.
 */
final class Differences {
  /**
   * Added to each difference. A small one of either sign then has the same high bytes, and borrows
   * nothing from the next element in its word.
   */
  static final long BIAS = 0x8080808080808080L;

  /** All ones if differences of that order are taken, so that one loop serves every order. */
  private final long firstMask;

  private final long secondMask;
  private final long thirdMask;
  private final int stride;

  /** The column's last value, and its last first and second differences. */
  private long lastValue;

  private long lastFirst;
  private long lastSecond;

  private Differences(Layout layout) {
    firstMask = layout.order() >= 1 ? -1 : 0;
    secondMask = layout.order() >= 2 ? -1 : 0;
    thirdMask = layout.order() >= 3 ? -1 : 0;
    stride = layout.stride();
  }

  static void take(Words words, Layout layout) {
    rewrite(words, layout, true);
  }

  static void undo(Words words, Layout layout) {
    rewrite(words, layout, false);
  }

  private static void rewrite(Words words, Layout layout, boolean taking) {
    int stride = layout.stride();
    if (layout.order() == 0 && stride == 1) {
      return;
    }
    int start = 0;
    for (int column = 0; column < stride; column++) {
      Differences differences = new Differences(layout);
      int columnEnd = start + (words.count() - column + stride - 1) / stride;
      for (int at = column; start < columnEnd; at += Words.STEPS_PER_CALL * stride) {
        int end = Math.min(columnEnd, start + Words.STEPS_PER_CALL);
        if (taking) {
          differences.subtract(words.values(), at, words.spare(), start, end);
        } else {
          differences.add(words.spare(), at, words.values(), start, end);
        }
        start = end;
      }
    }
    words.swap();
  }

  private void subtract(long[] records, int at, long[] columns, int start, int end) {
    long value = lastValue;
    long first = lastFirst;
    long second = lastSecond;
    long bias = BIAS & firstMask;
    for (int i = start; i < end; i++, at += stride) {
      long nextValue = records[at];
      long nextFirst = nextValue - (value & firstMask);
      long nextSecond = nextFirst - (first & secondMask);
      columns[i] = nextSecond - (second & thirdMask) + bias;
      value = nextValue;
      first = nextFirst;
      second = nextSecond;
    }
    remember(value, first, second);
  }

  private void add(long[] records, int at, long[] columns, int start, int end) {
    long value = lastValue;
    long first = lastFirst;
    long second = lastSecond;
    long bias = BIAS & firstMask;
    for (int i = start; i < end; i++, at += stride) {
      second = (second & thirdMask) + (columns[i] - bias);
      first = (first & secondMask) + second;
      value = (value & firstMask) + first;
      records[at] = value;
    }
    remember(value, first, second);
  }

  private void remember(long value, long first, long second) {
    lastValue = value;
    lastFirst = first;
    lastSecond = second;
  }
}
