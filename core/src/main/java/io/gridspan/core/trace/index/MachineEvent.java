package io.gridspan.core.trace.index;

import io.gridspan.core.trace.Ranks;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one region on several timelines that belong together. Times are seconds from the
 * first event.
 *
 * @param number its place among the region's machine-wide events, from 0
 * @param calls one for each timeline that takes part
 * @param ranks null if none of those has a rank
 */
public record MachineEvent(
    int region, long number, double from, double to, int calls, @Nullable Ranks ranks) {

  public static final int DEFAULT_K = 4;
  public static final int MAX_K = 1000;

  /** Some of a region's machine-wide events, and how many it has. */
  public record Page(List<MachineEvent> events, long total) {}
}
