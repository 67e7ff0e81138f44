package io.gridspan.core.probe;

import io.gridspan.core.Texts;
import java.util.List;

/**
 * The time of one lap of a pattern of messages, by their size.
 *
 * @param site whose ranks took part; empty for those of all sites
 * @param name ring, row-torus, column-torus, bottleneck, transpose or transpose-by-hand
 */
public record Pattern(String site, String name, int ranks, List<Point> laps) {
  public Pattern {
    site = Texts.line(site, "a pattern's site", 32);
    name = Texts.line(name, "a pattern's name", 32);
    laps = Texts.list(laps, "a pattern's laps", 1000);
  }

  /** Every size that one of the patterns has, in rising order. */
  public static List<Long> sizesOf(List<Pattern> patterns) {
    return patterns.stream()
        .flatMap(pattern -> pattern.laps().stream())
        .map(Point::bytes)
        .distinct()
        .sorted()
        .toList();
  }
}
