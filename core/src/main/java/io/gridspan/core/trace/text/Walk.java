package io.gridspan.core.trace.text;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.spill.Pairs;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import java.io.IOException;
import java.util.List;

/**
 * Reads any trace once for an export, as whole calls and matched messages. Each event gets a step,
 * its place among all events, which orders those that a timeline has at one time.
 */
public final class Walk {
  /** The end and last step of a call that is never left. */
  public static final long NEVER = Long.MAX_VALUE;

  // The words of a message's end, after its two ranks and its channel.
  public static final int TIME = 2;
  public static final int STEP = 3;
  public static final int TIMELINE = 4;
  public static final int PEER = 5;
  public static final int BYTES = 6;

  private static final int OPEN_REGION = 0;
  private static final int OPEN_TIME = 1;
  private static final int OPEN_STEP = 2;

  /** Hears of each call once, in no set order. */
  @FunctionalInterface
  public interface Calls {
    void call(int timeline, int region, long start, long end, long firstStep, long lastStep)
        throws IOException;
  }

  private final List<Timeline> timelines;
  private final Sorter sends;
  private final Sorter receives;
  private final Calls calls;
  private final Longs open = new Longs(3);
  private long step;
  private Moment first = new Moment(-1, Long.MAX_VALUE);
  private Moment last = new Moment(-1, 0);

  /** When and where an event was; the timeline is -1 in a trace without events. */
  public record Moment(int timeline, long time) {}

  private Walk(Trace source, Spill spill, Calls calls) {
    this.timelines = source.definitions().timelines();
    this.sends = spill.sorter(BYTES + 1);
    this.receives = spill.sorter(BYTES + 1);
    this.calls = calls;
  }

  public static Walk over(Trace source, Spill spill, Calls calls) throws IOException {
    Walk walk = new Walk(source, spill, calls);
    for (int timeline = 0; timeline < walk.timelines.size(); timeline++) {
      try (Events events = source.events(timeline)) {
        walk.read(timeline, events);
      }
    }
    long end = walk.last.time();
    long seconds = end / source.definitions().ticksPerSecond();
    if (end == NEVER || seconds >= Stamp.MAX_SECONDS) {
      throw new BadTrace(
          "the trace", "it lasts " + seconds + " s, which is too long for Chrome JSON and Pajé");
    }
    return walk;
  }

  /** Sends as starts, and receives as ends. */
  public Pairs messages() throws IOException {
    return new Pairs(sends.sorted(), receives.sorted(), TIME);
  }

  public Moment first() {
    return first;
  }

  public Moment last() {
    return last;
  }

  private void read(int timeline, Events events) throws IOException {
    long time = -1;
    while (events.next()) {
      step++;
      time = events.time();
      if (time < first.time()) {
        first = new Moment(timeline, time);
      }
      switch (events.kind()) {
        case ENTER -> {
          int row = open.push();
          open.set(row, OPEN_REGION, events.region());
          open.set(row, OPEN_TIME, time);
          open.set(row, OPEN_STEP, step);
        }
        case LEAVE -> leave(timeline, events);
        case SEND -> message(sends, party(timeline), party(events.peer()), timeline, events);
        case RECEIVE -> message(receives, party(events.peer()), party(timeline), timeline, events);
        case OTHER -> {}
      }
    }
    if (time >= last.time()) {
      last = new Moment(timeline, time);
    }
    for (int row = open.size() - 1; row >= 0; row--) {
      int region = (int) open.get(row, OPEN_REGION);
      calls.call(
          timeline, region, open.get(row, OPEN_TIME), NEVER, open.get(row, OPEN_STEP), NEVER);
      open.pop();
    }
  }

  private void leave(int timeline, Events events) throws IOException {
    int region = events.region();
    long entered = events.entered();
    int row = open.size() - 1;
    while (open.get(row, OPEN_TIME) != entered || open.get(row, OPEN_REGION) != region) {
      row--;
    }
    calls.call(timeline, region, entered, events.time(), open.get(row, OPEN_STEP), step);
    open.remove(row);
  }

  /** A timeline's rank; one without a rank stands for itself. */
  private int party(int timeline) {
    int rank = timeline < 0 ? -1 : timelines.get(timeline).rank();
    return rank >= 0 ? rank : -2 - timeline;
  }

  private void message(Sorter ends, int sender, int receiver, int timeline, Events events)
      throws IOException {
    ends.put((long) sender << 32 | Integer.toUnsignedLong(receiver)).put(events.channel());
    ends.put(events.time()).put(step).put(timeline).put(events.peer()).add(events.bytes());
  }
}
