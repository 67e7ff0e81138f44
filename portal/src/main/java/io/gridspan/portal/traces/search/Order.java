package io.gridspan.portal.traces.search;

import io.gridspan.core.Texts;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** What results are sorted by. Ties go to the newest, and traces without figures come last. */
record Order(String column, boolean falling) {
  private static final Map<String, ToDoubleFunction<Card>> FIGURES =
      Map.of(
          "added", card -> (double) card.id(),
          "ranks", Card::ranks,
          "seconds", Card::seconds,
          "mpi", Card::mpiPercent,
          "bytes", card -> (double) card.bytes());

  /** A minus before the column makes the order a falling one. */
  static Order parse(String text) {
    if (text.isEmpty()) {
      return new Order("added", true);
    }
    String column = text.replaceFirst("^-", "").toLowerCase(Locale.ROOT);
    Texts.require(
        column.equals("name") || FIGURES.containsKey(column),
        "sort must be added, name, ranks, seconds, mpi or bytes, perhaps after a minus, not '"
            + text
            + "'");
    return new Order(column, text.startsWith("-"));
  }

  Comparator<Card> comparator() {
    ToDoubleFunction<Card> figure = FIGURES.get(column);
    int sign = falling ? -1 : 1;
    return (one, other) -> {
      int order =
          figure == null
              ? sign * one.foldedName().compareTo(other.foldedName())
              // NaN is the greatest, whatever its sign.
              : Double.compare(
                  sign * figure.applyAsDouble(one), sign * figure.applyAsDouble(other));
      return order != 0 ? order : Long.compare(other.id(), one.id());
    };
  }
}
