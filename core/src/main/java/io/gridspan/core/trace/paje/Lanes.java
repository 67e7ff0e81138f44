package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.text.Longs;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Pajé's states of one type must nest, and calls need not. This deals calls out to lanes, each a
 * type of state, so that those of a lane nest. Calls that all nest take lane 0 alone.
 */
final class Lanes {
  /** Beyond these, a lane holds one call at a time, so that finding one stays quick. */
  private static final int STACKED = 32;

  private final List<Longs> stacks = new ArrayList<>();
  private final PriorityQueue<Single> singles =
      new PriorityQueue<>(Comparator.comparingLong(Single::end));

  private record Single(int lane, long end) {}

  /** Calls come in the order of their starts, and no two steps are the same. */
  int laneFor(long firstStep, long lastStep) {
    for (int lane = 0; lane < STACKED; lane++) {
      if (lane == stacks.size()) {
        stacks.add(new Longs(1));
      }
      Longs ends = stacks.get(lane);
      while (ends.size() > 0 && ends.get(ends.size() - 1, 0) < firstStep) {
        ends.pop();
      }
      if (ends.size() == 0 || ends.get(ends.size() - 1, 0) > lastStep) {
        ends.set(ends.push(), 0, lastStep);
        return lane;
      }
    }
    boolean oneIsFree = !singles.isEmpty() && singles.element().end() < firstStep;
    int lane = oneIsFree ? singles.remove().lane() : count();
    singles.add(new Single(lane, lastStep));
    return lane;
  }

  int count() {
    return stacks.size() + singles.size();
  }
}
