package io.gridspan.core.trace.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a reader skipped or doubts, for the property "warning". */
public final class Warnings {
  private final String unit;
  private final List<String> sentences = new ArrayList<>();
  private final Map<String, Tally> tallies = new LinkedHashMap<>();

  private static final class Tally {
    long count;
    long first = Long.MAX_VALUE;
  }

  /** Positions are in this unit: "line" or "byte". */
  public Warnings(String unit) {
    this.unit = unit;
  }

  public void add(String sentence) {
    sentences.add(sentence + ".");
  }

  /** Counts one of the things that this constant text describes. */
  public void count(String things, long position) {
    Tally tally = tallies.computeIfAbsent(things, unused -> new Tally());
    tally.count++;
    tally.first = Math.min(tally.first, position);
  }

  public void putInto(Map<String, String> properties) {
    List<String> all = new ArrayList<>(sentences);
    tallies.forEach(
        (things, tally) ->
            all.add(
                things + ": " + tally.count + ", the first at " + unit + " " + tally.first + "."));
    if (!all.isEmpty()) {
      properties.put("warning", String.join(" ", all));
    }
  }
}
