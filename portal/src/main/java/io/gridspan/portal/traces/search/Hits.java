package io.gridspan.portal.traces.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The traces that match a search.
 *
 * @param values how many values all lists have, which is more than any that these cards name
 */
record Hits(List<Card> cards, int values) {
  static final int MAX_VALUES_LISTED = 50;
  static final int MAX_OWN_KEYS_LISTED = 20;

  /** The ids from a place on. */
  List<Long> page(Order order, long offset, long limit) {
    return Ranking.slice(cards, order.comparator(), offset, offset + limit).stream()
        .map(Card::id)
        .toList();
  }

  /** A value is spelt as one of these traces has it, so that no other trace shows through. */
  List<Facet> facets() {
    int[] counts = new int[values];
    Card.Term[] spelt = new Card.Term[values];
    for (Card card : cards) {
      int[] own = card.values();
      for (int i = 0; i < own.length; i++) {
        if (counts[own[i]]++ == 0) {
          spelt[own[i]] = card.terms()[i];
        }
      }
    }
    Comparator<Card.Term> frequent =
        Comparator.<Card.Term>comparingInt(term -> -counts[term.value()])
            .thenComparing(Card.Term::text, Hits::compareTexts);
    Map<String, List<Card.Term>> lists = new HashMap<>();
    for (Card.Term term : spelt) {
      if (term != null) {
        lists.computeIfAbsent(term.facet(), key -> new ArrayList<>()).add(term);
      }
    }
    List<Facet> facets = new ArrayList<>();
    lists.forEach(
        (key, list) ->
            facets.add(
                new Facet(
                    key,
                    Facets.label(key),
                    Facets.layer(key),
                    Ranking.slice(list, frequent, 0, MAX_VALUES_LISTED).stream()
                        .map(term -> new Facet.Count(term.text(), counts[term.value()]))
                        .toList(),
                    list.size())));
    long ours = facets.stream().filter(facet -> !Facets.isOwn(facet.key())).count();
    return facets.stream()
        .sorted(
            Comparator.comparingInt((Facet facet) -> Facets.place(facet.key()))
                .thenComparingInt(facet -> -facet.values().get(0).count())
                .thenComparing(Facet::key))
        .limit(ours + MAX_OWN_KEYS_LISTED)
        .toList();
  }

  /** Numbers first and by size, so that 8 comes before 16. */
  private static int compareTexts(String one, String other) {
    int digits = leadingDigits(one);
    int otherDigits = leadingDigits(other);
    return digits != otherDigits
        ? Integer.compareUnsigned(digits - 1, otherDigits - 1)
        : String.CASE_INSENSITIVE_ORDER.compare(one, other);
  }

  private static int leadingDigits(String text) {
    int count = 0;
    while (count < text.length() && Character.isDigit(text.charAt(count))) {
      count++;
    }
    return count;
  }
}
