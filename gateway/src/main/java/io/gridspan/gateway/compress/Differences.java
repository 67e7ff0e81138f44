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

  /** So many orders are taken in one pass over a column. Higher ones take a second. */
  static final int ORDERS_PER_PASS = 3;

  /** All ones if differences of that order are taken, so that one loop serves every order. */
  private final long firstMask;

  private final long secondMask;
  private final long thirdMask;
  private final int stride;
  private final long bias;

  /** The column's last value, and its last first and second differences. */
  private long lastValue;

  private long lastFirst;
  private long lastSecond;

  private Differences(int orders, int stride, boolean isLastPass) {
    firstMask = orders >= 1 ? -1 : 0;
    secondMask = orders >= 2 ? -1 : 0;
    thirdMask = orders >= 3 ? -1 : 0;
    this.stride = stride;
    bias = isLastPass ? BIAS & firstMask : 0;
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
    int higherOrders = layout.order() - ORDERS_PER_PASS;
    int start = 0;
    for (int column = 0; column < stride; column++) {
      Differences low = new Differences(layout.order(), stride, higherOrders <= 0);
      Differences high = new Differences(higherOrders, 1, true);
      int columnEnd = start + (words.count() - column + stride - 1) / stride;
      for (int at = column; start < columnEnd; at += Words.STEPS_PER_CALL * stride) {
        int end = Math.min(columnEnd, start + Words.STEPS_PER_CALL);
        if (taking) {
          low.subtract(words.values(), at, words.spare(), start, end);
          if (higherOrders > 0) {
            high.subtract(words.spare(), start, words.spare(), start, end);
          }
        } else {
          if (higherOrders > 0) {
            high.add(words.values(), start, words.values(), start, end);
          }
          low.add(words.spare(), at, words.values(), start, end);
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
