package io.gridspan.core.trace.index;

import java.util.Arrays;
import java.util.BitSet;

/** The calls that are open on a timeline, in order of entry. Each has the lowest free lane. */
final class OpenCalls {
  private final BitSet taken = new BitSet();
  private int[] regions = new int[16];
  private int[] lanes = new int[16];
  private long[] starts = new long[16];
  private long[] numbers = new long[16];
  private int size;

  /** Returns the call's lane. The number is the caller's name for the call. */
  int enter(int region, long time, long number) {
    if (size == regions.length) {
      regions = Arrays.copyOf(regions, 2 * size);
      lanes = Arrays.copyOf(lanes, 2 * size);
      starts = Arrays.copyOf(starts, 2 * size);
      numbers = Arrays.copyOf(numbers, 2 * size);
    }
    int lane = taken.nextClearBit(0);
    taken.set(lane);
    regions[size] = region;
    lanes[size] = lane;
    starts[size] = time;
    numbers[size++] = number;
    return lane;
  }

  /** Returns the lane of the innermost such call. */
  int leave(int region, long entered) {
    int call = size - 1;
    while (regions[call] != region || starts[call] != entered) {
      call--;
    }
    int lane = lanes[call];
    taken.clear(lane);
    int later = --size - call;
    if (later > 0) {
      System.arraycopy(regions, call + 1, regions, call, later);
      System.arraycopy(lanes, call + 1, lanes, call, later);
      System.arraycopy(starts, call + 1, starts, call, later);
      System.arraycopy(numbers, call + 1, numbers, call, later);
    }
    return lane;
  }

  /** The region that was entered last, or -1. */
  int innermost() {
    return size == 0 ? -1 : regions[size - 1];
  }

  long[] numbers() {
    return Arrays.copyOf(numbers, size);
  }
}
