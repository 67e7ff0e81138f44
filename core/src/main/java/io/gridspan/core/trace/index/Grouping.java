package io.gridspan.core.trace.index;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The K×N rule, for the starts of one region's calls in the order of the whole trace. A call joins
 * the oldest machine-wide event whose latest start is fewer than K×N events back, and which comes
 * after the last one that its timeline joined. So the turns of a tight loop stay apart.
 */
final class Grouping {
  private final long reach;
  private final long[] joinedLast;

  /** The position of the latest start, by the number of each event that may still grow. */
  private final TreeMap<Long, long[]> growing = new TreeMap<>();

  private long count;

  Grouping(int k, int processors, int timelines) {
    reach = (long) k * processors;
    joinedLast = new long[timelines];
    Arrays.fill(joinedLast, -1);
  }

  /** Returns the number of the machine-wide event that this start joins. */
  long add(int timeline, long position) {
    Map.Entry<Long, long[]> event = firstInReach(joinedLast[timeline], position);
    if (event == null) {
      firstInReach(-1, position); // Forgets the oldest ones, which no timeline may ask for again.
      growing.put(count, new long[] {position});
      joinedLast[timeline] = count++;
    } else {
      event.getValue()[0] = position;
      joinedLast[timeline] = event.getKey();
    }
    return joinedLast[timeline];
  }

  /** Whether a start at this position or later could still join the event. */
  boolean mayGrow(long event, long position) {
    long[] latest = growing.get(event);
    return latest != null && position - latest[0] - 1 < reach;
  }

  long count() {
    return count;
  }

  private Map.@Nullable Entry<Long, long[]> firstInReach(long after, long position) {
    Map.Entry<Long, long[]> event = growing.higherEntry(after);
    while (event != null && position - event.getValue()[0] - 1 >= reach) {
      growing.remove(event.getKey());
      event = growing.higherEntry(after);
    }
    return event;
  }
}
