package io.gridspan.core.trace.index;

import java.util.Arrays;

/** Collects a lane of a {@link Picture} from left to right. */
final class Boxes {
  private final int[] numbers;
  private int size;
  private boolean lastWasNarrow;

  Boxes(int pixels) {
    numbers = new int[3 * pixels];
  }

  /** Neighbours of one region become one box if each is a pixel wide. */
  void add(int x, int after, int region) {
    boolean isNarrow = after - x == 1;
    if (isNarrow && lastWasNarrow && numbers[size - 2] == x && numbers[size - 1] == region) {
      numbers[size - 2] = after;
    } else {
      numbers[size++] = x;
      numbers[size++] = after;
      numbers[size++] = region;
    }
    lastWasNarrow = isNarrow;
  }

  int[] toArray() {
    return Arrays.copyOf(numbers, size);
  }
}
