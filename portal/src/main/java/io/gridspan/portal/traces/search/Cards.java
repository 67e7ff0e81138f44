package io.gridspan.portal.traces.search;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.metadata.Spelling;
import io.gridspan.portal.traces.TraceListing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The cards of all traces. It has no database, and is safe for many threads. */
final class Cards {
  private final Map<Long, Card> byId = new HashMap<>();

  /** By list, and then by spelling. Each folded spelling is among them. */
  private final Map<String, Map<String, Card.Term>> terms = new HashMap<>();

  private int values;
  private @Nullable List<Card> snapshot;

  synchronized void put(TraceListing.Listed listed) {
    TraceView trace = listed.trace();
    Map<Integer, Card.Term> own = new HashMap<>();
    Facets.forEach(
        trace,
        (facet, text) -> {
          if (!text.isEmpty()) {
            Card.Term term = term(facet, text);
            own.putIfAbsent(term.value(), term);
          }
        });
    TraceView.Execution figures = trace.execution();
    byId.put(
        trace.id(),
        new Card(
            trace.id(),
            listed.owner(),
            trace.visibility() == Visibility.PUBLIC,
            Spelling.fold(trace.name()),
            figures == null ? Double.NaN : figures.ranks(),
            figures == null ? Double.NaN : figures.seconds(),
            figures == null ? Double.NaN : 100 * figures.mpiShare(),
            trace.bytes(),
            listed.regionSet(),
            own.values().toArray(Card.Term[]::new),
            own.values().stream().mapToInt(Card.Term::value).toArray()));
    snapshot = null;
  }

  synchronized void remove(long id) {
    byId.remove(id);
    snapshot = null;
  }

  /** Those that pass the test and have the search's values, ranges and ids. */
  Hits select(Search search, Predicate<Card> test) {
    List<Card> all;
    int[] chosen;
    int valueCount;
    synchronized (this) {
      if (snapshot == null) {
        snapshot = List.copyOf(byId.values());
      }
      all = snapshot;
      chosen = search.choices.stream().mapToInt(this::valueOf).toArray();
      valueCount = values;
    }
    List<Card> hits = new ArrayList<>();
    for (Card card : all) {
      if (search.ranks.includes(card.ranks())
          && search.seconds.includes(card.seconds())
          && search.mpiPercent.includes(card.mpiPercent())
          && (search.ids.isEmpty() || search.ids.contains(card.id()))
          && hasAll(card, chosen)
          && test.test(card)) {
        hits.add(card);
      }
    }
    return new Hits(hits, valueCount);
  }

  private static boolean hasAll(Card card, int[] values) {
    for (int value : values) {
      if (!card.has(value)) {
        return false;
      }
    }
    return true;
  }

  private int valueOf(Search.Choice choice) {
    Card.Term term =
        terms.getOrDefault(choice.facet(), Map.of()).get(Spelling.fold(choice.value()));
    return term == null ? -1 : term.value();
  }

  private Card.Term term(String facet, String text) {
    Map<String, Card.Term> list = terms.computeIfAbsent(facet, unused -> new HashMap<>());
    Card.Term known = list.get(text);
    if (known != null) {
      return known;
    }
    String key = facet.intern();
    int value =
        list.computeIfAbsent(Spelling.fold(text), f -> new Card.Term(key, f, values++)).value();
    return list.computeIfAbsent(text, unused -> new Card.Term(key, text, value));
  }
}
