package io.gridspan.core.trace.index;

import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.util.Arrays;

/** Counts what one timeline will take in the tables. */
final class Census {
  /** The numbers of the events that enter a call which is never left, in rising order. */
  private final long[] neverLeft;

  private final OpenCalls open = new OpenCalls();
  private long[] callsByLane = new long[4];
  private int lanes;
  private long events;
  private long ends;

  private Census(long[] neverLeft) {
    this.neverLeft = neverLeft;
  }

  static Census of(Trace trace, int timeline) throws IOException {
    Census census = new Census(new long[0]).count(trace, timeline);
    long[] neverLeft = census.open.numbers();
    // Those would hold their lanes, and take their callers' exclusive time, to the end.
    return neverLeft.length == 0 ? census : new Census(neverLeft).count(trace, timeline);
  }

  private Census count(Trace trace, int timeline) throws IOException {
    try (Events event = trace.events(timeline)) {
      for (; event.next(); events++) {
        switch (event.kind()) {
          case ENTER -> {
            if (isLeftLater(events)) {
              countCall(open.enter(event.region(), event.time(), events));
            }
          }
          case LEAVE -> open.leave(event.region(), event.entered());
          case SEND, RECEIVE -> ends++;
          case OTHER -> {}
        }
      }
    }
    return this;
  }

  private void countCall(int lane) {
    if (lane == callsByLane.length) {
      callsByLane = Arrays.copyOf(callsByLane, 2 * lane);
    }
    callsByLane[lane]++;
    lanes = Math.max(lanes, lane + 1);
  }

  private boolean isLeftLater(long enter) {
    return Arrays.binarySearch(neverLeft, enter) < 0;
  }

  long[] neverLeft() {
    return neverLeft;
  }

  long[] callsByLane() {
    return Arrays.copyOf(callsByLane, lanes);
  }

  long events() {
    return events;
  }

  long ends() {
    return ends;
  }
}
