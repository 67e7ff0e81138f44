package io.gridspan.gateway.library;

import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What libgridspan does with each MPI function. {@code api/functions.txt} explains the words. */
final class FunctionTable {
  static final String PATH = "api/functions.txt";

  enum Across {
    ENTRY,
    OWN,
    SPAN,
    PLAN,
    FILE,
    NATIVE,
    SITE,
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

  record Row(String topic, String name, Across across, InSite inSite) {}

  private final Map<String, Row> rows = new LinkedHashMap<>();

  FunctionTable(String text) {
    String topic = "";
    for (String line : text.lines().map(String::strip).toList()) {
      if (line.startsWith("= ")) {
        topic = line.substring(2);
      } else if (!line.isEmpty() && !line.startsWith("#")) {
        add(topic, List.of(line.split("\\s+", -1)));
      }
    }
  }

  private void add(String topic, List<String> words) {
    Across across = Across.valueOf(words.get(0).toUpperCase(Locale.ROOT));
    String waiting = words.get(1).toUpperCase(Locale.ROOT);
    InSite inSite = waiting.equals("-") ? InSite.NOTHING : InSite.valueOf(waiting);
    for (String name : words.subList(2, words.size())) {
      if (rows.put(name, new Row(topic, name, across, inSite)) != null) {
        throw new IllegalArgumentException(PATH + " lists " + name + " twice");
      }
    }
  }

  Collection<Row> rows() {
    return rows.values();
  }

  /** The function's own row, or the one that follows from its form without large counts. */
  Optional<Row> listed(String name) {
    Row row = rows.get(name);
    if (row != null || !name.endsWith("_c")) {
      return Optional.ofNullable(row);
    }
    return listed(name.substring(0, name.length() - 2)).map(small -> largeCount(small, name));
  }

  /** Like {@link #listed}, with the rule for functions that the table does not know. */
  Row rowOf(Prototype function) {
    Across fallback = function.takesHandle() ? Across.REFUSED : Across.NATIVE;
    return listed(function.shortName())
        .orElse(new Row("", function.shortName(), fallback, InSite.NOTHING));
  }

  private static Row largeCount(Row small, String name) {
    boolean unchanged =
        EnumSet.of(Across.NATIVE, Across.SITE, Across.FILE).contains(small.across());
    return new Row(
        small.topic(), name, unchanged ? small.across() : Across.REFUSED, small.inSite());
  }
}
