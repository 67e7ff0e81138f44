package io.gridspan.portal.common;

import io.gridspan.core.Texts;
import io.gridspan.core.api.Page;
import jakarta.persistence.TypedQuery;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Which part of a list a caller wants. A cursor is an id, so a late page costs as an early one. */
public record Paging(@Nullable Long cursor, @Nullable Integer limit) {
  public static final int MAX_LIMIT = 1000;
  private static final int DEFAULT_LIMIT = 50;

  public Paging {
    if (limit != null) {
      Texts.number(limit, "the limit", 1, MAX_LIMIT);
    }
  }

  /** Runs a query that has the condition {@code id > :cursor} and sorts by id. */
  public <T> Page<T> ascending(TypedQuery<T> query, ToLongFunction<T> id) {
    return fetch(query.setParameter("cursor", Objects.requireNonNullElse(cursor, 0L)), id);
  }

  /** Runs a query that has the condition {@code id < :cursor} and sorts by falling id. */
  public <T> Page<T> descending(TypedQuery<T> query, ToLongFunction<T> id) {
    return fetch(
        query.setParameter("cursor", Objects.requireNonNullElse(cursor, Long.MAX_VALUE)), id);
  }

  public static <T, V> Page<V> map(Page<T> page, Function<T, V> view) {
    return new Page<>(page.items().stream().map(view).toList(), page.next());
  }

  private <T> Page<T> fetch(TypedQuery<T> query, ToLongFunction<T> id) {
    int size = Objects.requireNonNullElse(limit, DEFAULT_LIMIT);
    List<T> rows = query.setMaxResults(size + 1).getResultList();
    return rows.size() <= size
        ? new Page<>(rows, null)
        : new Page<>(rows.subList(0, size), id.applyAsLong(rows.get(size - 1)));
  }
}
