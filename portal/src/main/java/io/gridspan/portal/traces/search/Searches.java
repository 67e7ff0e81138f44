package io.gridspan.portal.traces.search;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.Experiments;
import io.gridspan.portal.traces.TraceListing;
import io.gridspan.portal.traces.words.WordIndex;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Finds the traces that are the caller's or public. No other shows, not even in a count. */
@Service
public class Searches {
  private final Catalogue catalogue;
  private final WordIndex words;
  private final Experiments experiments;
  private final TraceListing listing;

  Searches(Catalogue catalogue, WordIndex words, Experiments experiments, TraceListing listing) {
    this.catalogue = catalogue;
    this.words = words;
    this.experiments = experiments;
    this.listing = listing;
  }

  /**
   * A page of results, as other lists have it.
   *
   * @param total on all pages
   */
  public record Found(List<TraceView> items, @Nullable Long next, int total, List<Facet> facets) {}

  public Found find(Caller caller, Search search) {
    Hits hits = hits(caller, search);
    long end = search.offset() + search.limit();
    return new Found(
        load(caller, search, hits.page(search.order, search.offset(), search.limit())),
        end < hits.cards().size() ? end : null,
        hits.cards().size(),
        hits.facets());
  }

  /** The ids on all pages. */
  public List<Long> ids(Caller caller, Search search) {
    return hits(caller, search).page(search.order, 0, Integer.MAX_VALUE);
  }

  /**
   * Some of a search's {@link #ids} in their order, but for any that have since gone from sight.
   */
  public List<TraceView> load(Caller caller, Search search, List<Long> ids) {
    Map<Long, TraceView> traces = new HashMap<>();
    for (TraceListing.Listed listed : listing.of(ids)) {
      if (sees(caller, search, listed.owner(), listed.trace().visibility() == Visibility.PUBLIC)) {
        traces.put(listed.trace().id(), listed.trace());
      }
    }
    return ids.stream().map(traces::get).filter(Objects::nonNull).toList();
  }

  private Hits hits(Caller caller, Search search) {
    if (search.isOfEveryone()) {
      caller.requireAdmin();
    }
    Predicate<Card> test = card -> sees(caller, search, card.owner(), card.isPublic());
    if (search.isHopeless()) {
      test = card -> false;
    }
    if (!search.all("in").isEmpty()) {
      Set<Long> members = new HashSet<>(experiments.members(caller, search.experiment()));
      test = test.and(card -> members.contains(card.id()));
    }
    for (WordIndex.Matches matches : lookUp(search)) {
      test = test.and(card -> matches.include(card.id(), card.regionSet()));
    }
    return catalogue.current().select(search, test);
  }

  /** Side by side, since a word that most traces have costs PostgreSQL a visit to each. */
  private List<WordIndex.Matches> lookUp(Search search) {
    return Stream.concat(
            search.words.parallelStream().map(words::findWord),
            search.all("region").stream().map(words::findRegion))
        .toList();
  }

  private static boolean sees(Caller caller, Search search, long owner, boolean isPublic) {
    return isPublic || owner == caller.id() || (search.isOfEveryone() && caller.isAdmin());
  }
}
