package io.gridspan.core.trace.otf2;

import java.util.Arrays;

/**
 * How far a location's clock is from the trace's, measured at rising times. The arithmetic is the
 * OTF2 library's, to the tick: linear between two measurements and beyond the outer ones, and no
 * correction at all from a single one.
 */
final class ClockOffsets {
  private long[] times = {};
  private long[] offsets = {};
  private int size;

  /** Says false, and adds nothing, unless the time is later than all before. */
  boolean add(long time, long offset) {
    if (time < 0 || (size > 0 && time <= times[size - 1])) {
      return false;
    }
    if (size == times.length) {
      times = Arrays.copyOf(times, 2 * size + 2);
      offsets = Arrays.copyOf(offsets, 2 * size + 2);
    }
    times[size] = time;
    offsets[size++] = offset;
    return true;
  }

  int size() {
    return size;
  }

  long time(int index) {
    return times[index];
  }

  long offset(int index) {
    return offsets[index];
  }

  /** Throws {@link ArithmeticException} if the result is beyond a long. */
  long correct(long time) {
    if (size < 2) {
      return time;
    }
    int found = Arrays.binarySearch(times, 1, size - 1, time);
    int to = found < 0 ? -found - 1 : found;
    int from = to - 1;
    double slope =
        (double) Math.subtractExact(offsets[to], offsets[from]) / (times[to] - times[from]);
    long drift = (long) Math.rint(slope * (time - times[from]));
    return Math.addExact(time, Math.addExact(offsets[from], drift));
  }
}
