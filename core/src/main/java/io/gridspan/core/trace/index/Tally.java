package io.gridspan.core.trace.index;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.index.Summary.RegionTotal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Counts a trace's events into its {@link Summary}. */
final class Tally {
  /** Fixed, so that sums are rounded alike on every machine. */
  private static final int PARTS = 8;

  private final Trace trace;
  private final int timelines;
  private final long[] callsOf;

  /** Doubles, since a long would overflow, and they are exact for any trace that is short. */
  private final double[] ticksOf;

  private int locations;
  private long events;
  private long calls;
  private long messages;
  private long bytes;
  private long end;

  private Tally(Trace trace) {
    this.trace = trace;
    timelines = trace.definitions().timelines().size();
    callsOf = new long[trace.definitions().regions().size()];
    ticksOf = new double[callsOf.length];
  }

  static Tally inOrder(Trace trace, Progress progress) throws IOException {
    Tally whole = new Tally(trace);
    for (int timeline = 0; timeline < whole.timelines; timeline++) {
      whole.readTimeline(timeline);
      progress.reached((timeline + 1.0) / whole.timelines);
    }
    return whole;
  }

  static Tally inParallel(Trace trace) throws IOException {
    Tally whole = new Tally(trace);
    // The first part is read alone, so that Java's compiler has a core until the loop is compiled.
    whole.readPart(0);
    List<Optional<Tally>> others =
        IntStream.range(1, PARTS).parallel().mapToObj(part -> ofPart(trace, part)).toList();
    for (int part = 1; part < PARTS; part++) {
      Optional<Tally> other = others.get(part - 1);
      if (other.isPresent() && whole.bytes + other.get().bytes >= 0) {
        whole.add(other.get());
      } else {
        // Read in its turn, it fails as in order: at the trace's first fault, with its position.
        whole.readPart(part);
      }
    }
    return whole;
  }

  /** Empty if the part cannot be read. */
  private static Optional<Tally> ofPart(Trace trace, int part) {
    Tally tally = new Tally(trace);
    try {
      tally.readPart(part);
      return Optional.of(tally);
    } catch (IOException toldInItsTurn) {
      return Optional.empty();
    }
  }

  private void readPart(int part) throws IOException {
    for (int timeline = startOf(part); timeline < startOf(part + 1); timeline++) {
      readTimeline(timeline);
    }
  }

  private int startOf(int part) {
    return (timelines * part + PARTS - 1) / PARTS;
  }

  private void readTimeline(int timeline) throws IOException {
    try (Events opened = trace.events(timeline)) {
      countAll(opened);
    }
  }

  private void countAll(Events timeline) throws IOException {
    long callsBefore = calls;
    while (timeline.next()) {
      count(timeline);
    }
    locations += calls > callsBefore ? 1 : 0;
  }

  private void count(Events event) throws BadTrace {
    events++;
    end = Math.max(end, event.time());
    if (event.kind() == Events.Kind.LEAVE) {
      calls++;
      callsOf[event.region()]++;
      ticksOf[event.region()] += (double) (event.time() - event.entered());
    } else if (event.kind() == Events.Kind.SEND) {
      messages++;
      bytes += event.bytes();
      if (bytes < 0) {
        throw new BadTrace("message " + messages, "the lengths so far add up to over 8 EiB");
      }
    }
  }

  private void add(Tally other) {
    Arrays.setAll(callsOf, region -> callsOf[region] + other.callsOf[region]);
    Arrays.setAll(ticksOf, region -> ticksOf[region] + other.ticksOf[region]);
    locations += other.locations;
    events += other.events;
    calls += other.calls;
    messages += other.messages;
    bytes += other.bytes;
    end = Math.max(end, other.end);
  }

  Summary summary() {
    Definitions definitions = trace.definitions();
    return new Summary(
        trace.format(),
        definitions.ranks(),
        locations,
        events,
        calls,
        messages,
        bytes,
        definitions.seconds((double) end),
        regions(definitions));
  }

  private List<RegionTotal> regions(Definitions definitions) {
    List<RegionTotal> totals = new ArrayList<>();
    for (int region = 0; region < callsOf.length; region++) {
      if (callsOf[region] > 0) {
        String name = definitions.regions().get(region).name();
        totals.add(new RegionTotal(name, callsOf[region], definitions.seconds(ticksOf[region])));
      }
    }
    totals.sort(
        Comparator.comparingDouble(RegionTotal::inclusiveSeconds)
            .reversed()
            .thenComparing(RegionTotal::name, Summary.CODE_POINT_ORDER));
    return List.copyOf(totals);
  }
}
