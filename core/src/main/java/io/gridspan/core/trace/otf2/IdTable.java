package io.gridspan.core.trace.otf2;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Maps ids of 32 bits to others. It is fastest if they count from 0, as most writers' do. */
final class IdTable {
  private static final int SLACK = 1024;

  private final Map<Integer, Integer> scattered = new HashMap<>();
  private int[] dense = {};
  private int size;

  void put(int id, int value) {
    size++;
    if (id >= dense.length && id < 2L * size + SLACK) {
      int before = dense.length;
      dense = Arrays.copyOf(dense, 2 * id + 1);
      Arrays.fill(dense, before, dense.length, Layout.UNDEFINED);
    }
    if (id >= 0 && id < dense.length) {
      dense[id] = value;
    } else {
      scattered.put(id, value);
    }
  }

  int get(int id, int otherwise) {
    if (id >= 0 && id < dense.length && dense[id] != Layout.UNDEFINED) {
      return dense[id];
    }
    return scattered.isEmpty() ? otherwise : scattered.getOrDefault(id, otherwise);
  }

  boolean isEmpty() {
    return size == 0;
  }
}
