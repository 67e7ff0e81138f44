package io.gridspan.portal.traces.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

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
    Best<Card> first = new Best<>((int) Math.min(cards.size(), offset + limit), order.comparator());
    cards.forEach(first::offer);
    return first.sorted().stream().skip(offset).map(Card::id).toList();
  }

  /** A value is spelt as one of these traces has it, so that no other trace shows through. */
  List<Facet> facets() {
    int[] counts = new int[values];
    Card.Term[] spelt = new Card.Term[values];
    for (Card card : cards) {
      for (Card.Term term : card.terms()) {
        if (counts[term.value()]++ == 0) {
          spelt[term.value()] = term;
        }
      }
    }
    Comparator<Card.Term> frequent =
        Comparator.<Card.Term>comparingInt(term -> -counts[term.value()])
            .thenComparing(Card.Term::text, Hits::compareTexts);
    Map<String, Best<Card.Term>> lists = new HashMap<>();
    for (Card.Term term : spelt) {
      if (term != null) {
        lists
            .computeIfAbsent(term.facet(), key -> new Best<>(MAX_VALUES_LISTED, frequent))
            .offer(term);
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
                    list.sorted().stream()
                        .map(term -> new Facet.Count(term.text(), counts[term.value()]))
                        .toList(),
                    list.offered)));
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

  /** Keeps the first few in an order, which is cheaper than sorting all. */
  private static final class Best<T> {
    private final int size;
    private final Comparator<T> order;
    private final PriorityQueue<T> lastFirst;
    int offered;

    Best(int size, Comparator<T> order) {
      this.size = size;
      this.order = order;
      lastFirst = new PriorityQueue<>(order.reversed());
    }

    void offer(T item) {
      offered++;
      if (lastFirst.size() < size) {
        lastFirst.add(item);
      } else if (order.compare(item, lastFirst.element()) < 0) {
        lastFirst.remove();
        lastFirst.add(item);
      }
    }

    List<T> sorted() {
      return lastFirst.stream().sorted(order).toList();
    }
  }
}
