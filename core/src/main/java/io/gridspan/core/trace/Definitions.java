package io.gridspan.core.trace;

import java.util.List;
import java.util.Map;

/**
 * What a trace's events refer to, each by its place in a list.
 *
 * @param timelines in order of rank
 * @param regions each with a name of its own
 * @param properties what the trace says of itself, such as "creator"
 */
public record Definitions(
    long ticksPerSecond,
    List<Timeline> timelines,
    List<Region> regions,
    Map<String, String> properties) {

  public double seconds(double ticks) {
    return ticks / ticksPerSecond;
  }

  /** One more than the highest rank. */
  public int ranks() {
    return timelines.stream().mapToInt(Timeline::rank).max().orElse(-1) + 1;
  }
}
