package io.gridspan.portal.traces;

import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.index.Profile;
import io.gridspan.core.trace.index.Summary;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Excerpts;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Takes the execution layer from an index. A trace's texts may be of any length, and hold anything.
 */
final class Harvest {
  private static final int MAX_SITES = 100;
  private static final int MAX_SEARCHED_REGIONS = 50_000;
  private static final int MAX_MESSAGE_CHARS = 2000;

  private Harvest() {}

  static ExecutionLayer execution(TraceIndex index) {
    Summary summary = index.summary();
    Profile profile = index.profile();
    return new ExecutionLayer(
        summary.format().word(),
        Cataloguer.clip(index.definitions().properties().getOrDefault("creator", "")),
        summary.ranks(),
        summary.locations(),
        summary.seconds(),
        summary.calls(),
        summary.messages(),
        summary.messageBytes(),
        profile.mpiShare(),
        summary.regions().size(),
        profile.rows().stream()
            .max(Comparator.comparingDouble(Profile.Row::exclusiveSeconds))
            .map(row -> Cataloguer.clip(row.name()))
            .orElse(""),
        index.definitions().timelines().stream()
            .map(Timeline::site)
            .distinct()
            .map(Cataloguer::clip)
            .filter(site -> !site.isEmpty())
            .limit(MAX_SITES)
            .collect(Collectors.joining("\n")));
  }

  /** Of the regions that were called, those with the most time. */
  static List<String> regionNames(TraceIndex index) {
    return index.summary().regions().stream()
        .limit(MAX_SEARCHED_REGIONS)
        .map(Summary.RegionTotal::name)
        .toList();
  }

  static String warning(TraceIndex index) {
    return message(index.definitions().properties().getOrDefault("warning", ""));
  }

  /** As PostgreSQL can store it. */
  static String message(String text) {
    return Excerpts.start(text, MAX_MESSAGE_CHARS).replaceAll("[\\p{Cc}\\p{Cs}&&[^\\n]]", "?");
  }
}
