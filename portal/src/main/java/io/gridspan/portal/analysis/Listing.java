package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.portal.common.Paging;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a table of regions a caller wants.
 *
 * @param q a part of the region's name, in any letter case
 */
record Listing(
    @Nullable String q,
    @Nullable String sort,
    @Nullable Boolean ascending,
    @Nullable Integer offset,
    @Nullable Integer limit) {

  private static final int DEFAULT_LIMIT = 50;

  Listing {
    q = Texts.any(q, "the filter", 1000).strip().toLowerCase(Locale.ROOT);
    Texts.require(offset == null || offset >= 0, "the offset must not be negative");
    if (limit != null) {
      Texts.number(limit, "the limit", 1, Paging.MAX_LIMIT);
    }
  }

  boolean admits(String name) {
    return q == null || q.isEmpty() || name.toLowerCase(Locale.ROOT).contains(q);
  }

  String sortOr(String usual) {
    return Objects.requireNonNullElse(sort, usual).toLowerCase(Locale.ROOT);
  }

  /** Names rise and figures fall, unless the caller says otherwise. */
  <T> List<T> page(List<T> rows, Comparator<T> rising) {
    boolean rises = Objects.requireNonNullElse(ascending, sortOr("").equals("name"));
    return rows.stream()
        .sorted(rises ? rising : rising.reversed())
        .skip(Objects.requireNonNullElse(offset, 0))
        .limit(Objects.requireNonNullElse(limit, DEFAULT_LIMIT))
        .toList();
  }
}
