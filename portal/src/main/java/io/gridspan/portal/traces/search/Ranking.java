package io.gridspan.portal.traces.search;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Sorts only the part of a list that is wanted, so that any page costs one pass on average. */
final class Ranking {
  private Ranking() {}

  /** Those that would have the places from one up to another. No two may be equal in the order. */
  static <T> List<T> slice(Collection<T> items, Comparator<T> order, long from, long to) {
    List<T> all = new ArrayList<>(items);
    int start = (int) Math.min(from, all.size());
    int end = (int) Math.min(to, all.size());
    split(all, order, end);
    split(all.subList(0, end), order, start);
    return all.subList(start, end).stream().sorted(order).toList();
  }

  /** Quickselect: moves the first so many before the others. */
  private static <T> void split(List<T> items, Comparator<T> order, int count) {
    int low = 0;
    int high = items.size();
    while (low < count && count < high) {
      Collections.swap(items, ThreadLocalRandom.current().nextInt(low, high), high - 1);
      T pivot = items.get(high - 1);
      int place = low;
      for (int i = low; i < high - 1; i++) {
        if (order.compare(items.get(i), pivot) < 0) {
          Collections.swap(items, i, place++);
        }
      }
      Collections.swap(items, place, high - 1);
      if (place < count) {
        low = place + 1;
      } else {
        high = place;
      }
    }
  }
}
