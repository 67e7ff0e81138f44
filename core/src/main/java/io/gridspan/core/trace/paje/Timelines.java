package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.Timeline;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Containers as timelines. One called like "rank-3" has that rank, as has all within it. A trace
 * without such names numbers the outermost containers that can have states, or else the innermost.
 * Only definitions decide this, so a cut has the ranks of its source.
 */
final class Timelines {
  final List<Timeline> list;

  /** By the timeline's place. */
  final int[] containerOf;

  /** By the container's number; -1 for a root that has no events. */
  final int[] timelineOf;

  Timelines(List<Container> containers) {
    int[] ranks = ranks(containers);
    List<Container> sorted =
        containers.stream()
            .filter(container -> container.parent != null || container.hasEvents)
            .sorted((a, b) -> Integer.compareUnsigned(ranks[a.number], ranks[b.number]))
            .toList();
    list = sorted.stream().map(c -> new Timeline(c.name, ranks[c.number], c.site, c.host)).toList();
    containerOf = sorted.stream().mapToInt(container -> container.number).toArray();
    timelineOf = new int[containers.size()];
    Arrays.fill(timelineOf, -1);
    for (int timeline = 0; timeline < containerOf.length; timeline++) {
      timelineOf[containerOf[timeline]] = timeline;
    }
  }

  private static int[] ranks(List<Container> containers) {
    Predicate<Container> isProcess;
    if (containers.stream().anyMatch(c -> c.statedRank >= 0 || c.statesNoRank)) {
      isProcess = container -> false;
    } else if (containers.stream().anyMatch(c -> c.parent != null && c.type.hasStates)) {
      isProcess = container -> container.type.hasStates;
    } else {
      isProcess = container -> container.children.isEmpty();
    }
    int[] ranks = new int[containers.size()];
    int next = 0;
    for (Container container : containers) {
      int rank = container.statedRank;
      if (rank < 0 && container.parent != null) {
        rank = ranks[container.parent.number];
        if (rank < 0 && isProcess.test(container) && next < Limits.TIMELINES) {
          rank = next++;
        }
      }
      ranks[container.number] = rank;
    }
    return ranks;
  }
}
