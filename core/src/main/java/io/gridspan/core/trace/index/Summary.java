package io.gridspan.core.trace.index;

import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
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

  /** Uses several cores if the format allows it. */
  public static Summary of(Trace trace) throws IOException {
    return trace.allowsParallelReading()
        ? Tally.inParallel(trace).summary()
        : of(trace, Progress.IGNORED);
  }

  public static Summary of(Trace trace, Progress progress) throws IOException {
    return Tally.inOrder(trace, progress).summary();
  }
}
