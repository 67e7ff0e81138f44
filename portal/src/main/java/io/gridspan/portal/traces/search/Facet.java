package io.gridspan.portal.traces.search;

import java.util.List;

/**
 * One list to drill down by.
 *
 * @param layer system, application, execution or trace
 * @param values the most frequent among the matching traces
 * @param distinct how many values those traces have in all
 */
public record Facet(String key, String label, String layer, List<Count> values, int distinct) {
  /** A value, and how many of the matching traces have it. */
  public record Count(String value, int count) {}
}
