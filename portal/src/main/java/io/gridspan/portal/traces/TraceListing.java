package io.gridspan.portal.traces;

import io.gridspan.core.api.TraceView;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.util.List;
import java.util.Objects;
import org.hibernate.jpa.HibernateHints;
import org.springframework.stereotype.Service;

/** Reads many traces at once, for the search, which decides who sees which. */
@Service
public class TraceListing {
  private final EntityManager db;

  TraceListing(EntityManager db) {
    this.db = db;
  }

  /**
   * A trace, and what the search needs beyond its view.
   *
   * @param regionSet 0 if it has none
   */
  public record Listed(TraceView trace, long owner, long regionSet) {}

  /** In order of their ids. */
  public List<Listed> after(long id, int limit) {
    return list(
        db.createQuery("from TraceRow where id > :id order by id", TraceRow.class)
            .setParameter("id", id)
            .setMaxResults(limit));
  }

  /** Those that still exist, in any order. */
  public List<Listed> of(List<Long> ids) {
    return list(
        db.createQuery("from TraceRow where id in :ids", TraceRow.class).setParameter("ids", ids));
  }

  private static List<Listed> list(TypedQuery<TraceRow> query) {
    return query.setHint(HibernateHints.HINT_READ_ONLY, true).getResultList().stream()
        .map(
            row ->
                new Listed(
                    row.view(), row.ownerId, Objects.requireNonNullElse(row.regionSetId, 0L)))
        .toList();
  }
}
