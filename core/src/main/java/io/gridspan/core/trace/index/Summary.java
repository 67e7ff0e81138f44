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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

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

  /** Fixed, so that sums are rounded alike on every machine. */
  private static final int PARTS = 8;

  static final Comparator<String> CODE_POINT_ORDER =
      (one, other) -> Arrays.compare(one.codePoints().toArray(), other.codePoints().toArray());

  /** Uses several cores if the format allows it. */
  public static Summary of(Trace trace) throws IOException {
    if (!trace.allowsParallelReading()) {
      return of(trace, Progress.IGNORED);
    }
    int timelines = trace.definitions().timelines().size();
    // The first part is read alone, so that Java's compiler has a core until the loop is compiled.
    Tally whole = Tally.of(trace, 0, partStart(timelines, 1), Progress.IGNORED);
    List<Part> parts =
        IntStream.range(1, PARTS)
            .parallel()
            .mapToObj(i -> Part.read(trace, partStart(timelines, i), partStart(timelines, i + 1)))
            .toList();
    for (Part part : parts) {
      whole.add(part.orThrow());
    }
    return of(trace, whole);
  }

  public static Summary of(Trace trace, Progress progress) throws IOException {
    return of(trace, Tally.of(trace, 0, trace.definitions().timelines().size(), progress));
  }

  private static int partStart(int timelines, int part) {
    return (timelines * part + PARTS - 1) / PARTS;
  }

  private static Summary of(Trace trace, Tally tally) {
    Definitions definitions = trace.definitions();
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

  /** Keeps its failure, so that the one which is told is the trace's first. */
  private record Part(Tally tally, @Nullable IOException failure) {
    static Part read(Trace trace, int first, int end) {
      try {
        return new Part(Tally.of(trace, first, end, Progress.IGNORED), null);
      } catch (IOException e) {
        return new Part(new Tally(0), e);
      }
    }

    Tally orThrow() throws IOException {
      if (failure != null) {
        throw failure;
      }
      return tally;
    }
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

    static Tally of(Trace trace, int first, int end, Progress progress) throws IOException {
      Tally tally = new Tally(trace.definitions().regions().size());
      for (int timeline = first; timeline < end; timeline++) {
        try (Events events = trace.events(timeline)) {
          tally.add(events);
        }
        progress.reached((timeline + 1.0) / end);
      }
      return tally;
    }

    void add(Tally other) throws BadTrace {
      Arrays.setAll(callsOf, region -> callsOf[region] + other.callsOf[region]);
      Arrays.setAll(ticksOf, region -> ticksOf[region] + other.ticksOf[region]);
      locations += other.locations;
      events += other.events;
      calls += other.calls;
      messages += other.messages;
      end = Math.max(end, other.end);
      addBytes(other.bytes);
    }

    private void add(Events timeline) throws IOException {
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
        addBytes(event.bytes());
      }
    }

    private void addBytes(long more) throws BadTrace {
      bytes += more;
      if (bytes < 0) {
        throw new BadTrace("the trace", "its messages' lengths add up to over 8 EiB");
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
