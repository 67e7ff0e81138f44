package io.gridspan.core.trace.otf2;

import java.util.Arrays;

/** The calls that are open on a location, outermost first. Any of them may be left next. */
final class CallStack {
  private int[] regions = new int[8];
  private long[] times = new long[8];
  private int size;

  int size() {
    return size;
  }

  void push(int region, long time) {
    if (size == regions.length) {
      regions = Arrays.copyOf(regions, 2 * size);
      times = Arrays.copyOf(times, 2 * size);
    }
    regions[size] = region;
    times[size++] = time;
  }

  /** The depth of the region's innermost call that is less deep than {@code below}, or -1. */
  int find(int region, int below) {
    int depth = below - 1;
    while (depth >= 0 && regions[depth] != region) {
      depth--;
    }
    return depth;
  }

  long entered(int depth) {
    return times[depth];
  }

  void remove(int depth) {
    int later = --size - depth;
    if (later > 0) {
      System.arraycopy(regions, depth + 1, regions, depth, later);
      System.arraycopy(times, depth + 1, times, depth, later);
    }
  }
}
