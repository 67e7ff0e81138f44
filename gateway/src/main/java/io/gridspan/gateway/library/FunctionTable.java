package io.gridspan.gateway.library;

import java.io.IOException;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What libgridspan does with each MPI function. {@code api/functions.txt} explains the words. */
final class FunctionTable {
  private static final String PATH = "api/functions.txt";
  private static final String UNKNOWN = "gridspan does not know this function";

  enum Across {
    ENTRY,
    OWN,
    SIZED,
    SPAN,
    PLAN,
    PLANS,
    FILE,
    WINDOW,
    NATIVE,
    REFUSED,
    NEVER
  }

  enum InSite {
    NOTHING,
    POLL,
    SHORT,
    BARRIER,
    TICK,
    OWN
  }

  /**
   * One function's line.
   *
   * @param name as it is listed, also where the row serves a large-count form or an extension
   * @param reason why it is refused, or empty
   */
  record Row(String topic, String name, Across across, InSite inSite, String reason) {
    boolean isRefused() {
      return across == Across.REFUSED || across == Across.NEVER;
    }

    boolean isPlanned() {
      return across == Across.PLAN || across == Across.PLANS;
    }
  }

  private final Map<String, Row> rows = new LinkedHashMap<>();

  FunctionTable(String text) {
    String topic = "";
    for (String line : text.lines().map(String::strip).toList()) {
      if (line.startsWith("= ")) {
        topic = line.substring(2);
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        String[] parts = line.split("\\s*:\\s*", 2);
        add(topic, List.of(parts[0].split("\\s+", -1)), parts.length > 1 ? parts[1] : "");
      }
    }
  }

  static FunctionTable of(Sources sources) throws IOException {
    return new FunctionTable(sources.read(PATH));
  }

  private void add(String topic, List<String> words, String reason) {
    Across across = Across.valueOf(words.get(0).toUpperCase(Locale.ROOT));
    String waiting = words.get(1).toUpperCase(Locale.ROOT);
    InSite inSite = waiting.equals("-") ? InSite.NOTHING : InSite.valueOf(waiting);
    for (String name : words.subList(2, words.size())) {
      if (rows.put(name, new Row(topic, name, across, inSite, reason)) != null) {
        throw new IllegalArgumentException(PATH + " lists " + name + " twice");
      }
    }
  }

  Collection<Row> rows() {
    return rows.values();
  }

  /** The function's own row, or that of the form from which it differs only in name or counts. */
  Optional<Row> listed(String name) {
    if (rows.containsKey(name)) {
      return Optional.of(rows.get(name));
    }
    if (name.startsWith("MPIX_") && name.endsWith("_init")) {
      return listed(name.substring("MPIX_".length())).filter(Row::isPlanned);
    }
    return name.endsWith("_c")
        ? listed(name.substring(0, name.length() - 2)).map(FunctionTable::largeCount)
        : Optional.empty();
  }

  /** Like {@link #listed}, with the rule for functions that the table does not know. */
  Row rowOf(Prototype function) {
    Across fallback = function.takesHandle() ? Across.REFUSED : Across.NATIVE;
    return listed(function.shortName())
        .orElse(new Row("", function.shortName(), fallback, InSite.NOTHING, UNKNOWN));
  }

  private static Row largeCount(Row small) {
    return EnumSet.of(Across.ENTRY, Across.OWN).contains(small.across())
        ? new Row(small.topic(), small.name(), Across.REFUSED, small.inSite(), UNKNOWN)
        : small;
  }
}
