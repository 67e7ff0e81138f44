package io.gridspan.core.predict.replay;

import java.util.PriorityQueue;

/** The simulated clock, in seconds, and what is due. Things due together keep their order. */
final class Agenda {
  private record Entry(double time, long order, Runnable action) implements Comparable<Entry> {
    @Override
    public int compareTo(Entry other) {
      int byTime = Double.compare(time, other.time);
      return byTime != 0 ? byTime : Long.compare(order, other.order);
    }
  }

  private final PriorityQueue<Entry> entries = new PriorityQueue<>();
  private double now;
  private long added;

  double now() {
    return now;
  }

  void at(double time, Runnable action) {
    entries.add(new Entry(Math.max(now, time), added++, action));
  }

  void after(double seconds, Runnable action) {
    at(now + seconds, action);
  }

  /** Goes on until nothing is due any more. */
  void run() {
    for (Entry entry = entries.poll(); entry != null; entry = entries.poll()) {
      now = entry.time;
      entry.action.run();
    }
  }
}
