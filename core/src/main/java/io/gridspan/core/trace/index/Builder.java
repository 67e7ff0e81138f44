package io.gridspan.core.trace.index;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Makes an index: counts each timeline, copies it into the tables, and then merges them all. */
final class Builder {
  private static final int MAX_LANES = 4_000_000;
  private static final int EVENTS_PER_REPORT = 1 << 16;

  private final Trace trace;
  private final Definitions definitions;
  private final int timelines;
  private final long[][] neverLeft;
  private final long[] firstLane;
  private final long[] firstEvent;
  private final Profiler profiler;
  private final TrafficCount traffic;
  private long ends;

  Builder(Trace trace) {
    this.trace = trace;
    definitions = trace.definitions();
    timelines = definitions.timelines().size();
    neverLeft = new long[timelines][];
    firstLane = new long[timelines + 1];
    firstEvent = new long[timelines + 1];
    profiler = new Profiler(definitions);
    traffic = new TrafficCount(definitions.ranks());
  }

  void build(Path folder, Progress progress) throws IOException {
    Summary summary = Summary.of(trace, progress.between(0, 0.1));
    long[] firstCall = count(progress.between(0.1, 0.25));
    Tables tables = Tables.create(folder, summary.calls(), ends);
    try (Merger merger = new Merger(folder, tables, firstEvent, ends)) {
      for (int timeline = 0; timeline < timelines; timeline++) {
        long[] nextCall =
            Arrays.copyOfRange(firstCall, (int) firstLane[timeline], (int) firstLane[timeline + 1]);
        copy(timeline, nextCall, tables.calls(), merger, progress.between(0.25, 0.6));
      }
      Profile profile = profiler.finish();
      Layout layout = new Layout(firstLane, firstCall, firstMarks(profile));
      merger.merge(layout.firstMark().clone(), progress.between(0.6, 1));
      tables.force();
      new Head(definitions, summary, profile, traffic.matrix(), traffic.sizes(), layout)
          .write(folder);
    }
  }

  /** Returns the first call of each lane. */
  private long[] count(Progress progress) throws IOException {
    LongStream.Builder lanes = LongStream.builder().add(0);
    long held = 0;
    for (int timeline = 0; timeline < timelines; timeline++) {
      Census census = Census.of(trace, timeline);
      long[] callsByLane = census.callsByLane();
      Arrays.stream(callsByLane).forEach(lanes);
      neverLeft[timeline] = census.neverLeft();
      firstLane[timeline + 1] = firstLane[timeline] + callsByLane.length;
      firstEvent[timeline + 1] = firstEvent[timeline] + census.events();
      ends += census.ends();
      held += callsByLane.length + neverLeft[timeline].length;
      if (held > MAX_LANES) {
        throw new BadTrace(
            "timeline " + timeline, "the timelines' call depths add up to over " + MAX_LANES);
      }
      progress.reached((timeline + 1.0) / timelines);
    }
    long[] firstCall = lanes.build().toArray();
    Arrays.parallelPrefix(firstCall, Long::sum);
    return firstCall;
  }

  private void copy(int timeline, long[] nextCall, LongFile calls, Merger merger, Progress progress)
      throws IOException {
    OpenCalls open = new OpenCalls();
    profiler.startTimeline(timeline);
    long first = 0;
    long last = 0;
    try (Events event = trace.events(timeline)) {
      for (long number = 0; event.next(); number++) {
        long time = event.time();
        if (number == 0) {
          first = time;
          last = time;
        }
        profiler.pass(time - last, open.innermost());
        last = time;
        Events.Kind kind = event.kind();
        if (kind == Events.Kind.ENTER && Arrays.binarySearch(neverLeft[timeline], number) < 0) {
          long call = nextCall[open.enter(event.region(), time, number)];
          calls.set(call, Tables.CALL_START, time);
          calls.set(call, Tables.CALL_OWNER, LongFile.pair(timeline, event.region()));
          profiler.enter(event.region());
          merger.addStart(time, call);
        } else if (kind == Events.Kind.LEAVE) {
          long call = nextCall[open.leave(event.region(), event.entered())]++;
          calls.set(call, Tables.CALL_END, time);
          profiler.leave(event.region(), time - event.entered());
          merger.addOther(time);
        } else if (kind == Events.Kind.SEND) {
          traffic.add(rank(timeline), rank(event.peer()), event.bytes());
          merger.addEnd(event, party(timeline), party(event.peer()));
        } else if (kind == Events.Kind.RECEIVE) {
          merger.addEnd(event, party(event.peer()), party(timeline));
        } else {
          merger.addOther(time);
        }
        if (number % EVENTS_PER_REPORT == 0) {
          progress.reached((double) (firstEvent[timeline] + number) / firstEvent[timelines]);
        }
      }
    }
    profiler.endTimeline(last - first);
  }

  private int rank(int timeline) {
    return timeline < 0 ? -1 : definitions.timelines().get(timeline).rank();
  }

  /** Who sends or receives: a rank, or below -1 a timeline that has none. */
  private int party(int timeline) {
    return rank(timeline) >= 0 ? rank(timeline) : -2 - timeline;
  }

  private long[] firstMarks(Profile profile) {
    long[] firstMark = new long[definitions.regions().size() + 1];
    profile.rows().forEach(row -> firstMark[row.region() + 1] = row.calls());
    Arrays.parallelPrefix(firstMark, Long::sum);
    return firstMark;
  }
}
