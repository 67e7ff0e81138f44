package io.gridspan.core.trace.index;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * A trace's totals.
 *
 * @param locations timelines with a completed call
 * @param calls completed calls
 * @param seconds from the first event to the last
 * @param regions those with a completed call, the most inclusive time first, then by name
 */
public record Summary(
    Format format,
    int ranks,
    int locations,
    long events,
    long calls,
    long messages,
    long messageBytes,
    double seconds,
    List<RegionTotal> regions) {

  /** The time is the plain sum over the calls, so recursion counts again. */
  public record RegionTotal(String name, long calls, double inclusiveSeconds) {}

  static final Comparator<String> CODE_POINT_ORDER =
      (one, other) -> Arrays.compare(one.codePoints().toArray(), other.codePoints().toArray());

  public static Summary of(Trace trace) throws IOException {
    return of(trace, Progress.IGNORED);
  }

  public static Summary of(Trace trace, Progress progress) throws IOException {
    Definitions definitions = trace.definitions();
    int timelines = definitions.timelines().size();
    Tally tally = new Tally(definitions.regions().size());
    for (int timeline = 0; timeline < timelines; timeline++) {
      try (Events events = trace.events(timeline)) {
        tally.add(events);
      }
      progress.reached((timeline + 1.0) / timelines);
    }
    return new Summary(
        trace.format(),
        definitions.ranks(),
        tally.locations,
        tally.events,
        tally.calls,
        tally.messages,
        tally.bytes,
        definitions.seconds((double) tally.end),
        tally.regions(definitions));
  }

  private static final class Tally {
    private final long[] callsOf;

    /** Doubles, since a long would overflow, and they are exact for any trace that is short. */
    private final double[] ticksOf;

    private int locations;
    private long events;
    private long calls;
    private long messages;
    private long bytes;
    private long end;

    Tally(int regions) {
      callsOf = new long[regions];
      ticksOf = new double[regions];
    }

    void add(Events timeline) throws IOException {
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

    List<RegionTotal> regions(Definitions definitions) {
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
              .thenComparing(RegionTotal::name, CODE_POINT_ORDER));
      return List.copyOf(totals);
    }
  }
}
