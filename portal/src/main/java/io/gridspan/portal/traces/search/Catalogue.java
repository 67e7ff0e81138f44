package io.gridspan.portal.traces.search;

import io.gridspan.portal.traces.TraceChanges;
import io.gridspan.portal.traces.TraceListing;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Keeps the {@link Cards} as the database has the traces, by reading again those that change. */
@Component
class Catalogue {
  private static final Logger LOG = LoggerFactory.getLogger(Catalogue.class);
  private static final int AT_ONCE = 1000;

  private final TraceListing listing;
  private final TraceChanges changes;
  private final Cards cards = new Cards();
  private final Set<Long> stale = new HashSet<>();
  private long loadedUpTo;
  private boolean loaded;

  Catalogue(TraceListing listing, TraceChanges changes) {
    this.listing = listing;
    this.changes = changes;
  }

  /**
   * The cards, with every change that was committed before this call. The caller must have no
   * transaction, since it may wait for another thread that needs a connection.
   */
  synchronized Cards current() {
    while (!loaded) {
      List<TraceListing.Listed> more = listing.after(loadedUpTo, AT_ONCE);
      for (TraceListing.Listed listed : more) {
        cards.put(listed);
        loadedUpTo = listed.trace().id();
      }
      loaded = more.size() < AT_ONCE;
    }
    stale.addAll(changes.take());
    while (!stale.isEmpty()) {
      List<Long> ids = stale.stream().limit(AT_ONCE).toList();
      Set<Long> gone = new HashSet<>(ids);
      for (TraceListing.Listed listed : listing.of(ids)) {
        cards.put(listed);
        gone.remove(listed.trace().id());
      }
      gone.forEach(cards::remove);
      ids.forEach(stale::remove);
    }
    return cards;
  }

  /** Spares a search the wait, after a start or a large import. */
  @Scheduled(fixedDelay = 30, timeUnit = TimeUnit.SECONDS)
  void catchUp() {
    try {
      current();
    } catch (RuntimeException e) {
      LOG.warn("the search is not up to date yet: {}", e.toString());
    }
  }
}
