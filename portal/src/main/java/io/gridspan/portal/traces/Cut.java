package io.gridspan.portal.traces;

import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.Selection;
import jakarta.persistence.Embeddable;
import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a segment takes from its parent. */
@Embeddable
record Cut(BigDecimal cutFrom, @Nullable BigDecimal cutTo, String cutRanks) {
  static Cut of(Selection selection) {
    BigDecimal to = selection.to();
    return new Cut(
        plain(selection.from()),
        to == null ? null : plain(to),
        Objects.toString(selection.ranks(), ""));
  }

  Selection selection() {
    return new Selection(cutFrom, cutTo, cutRanks.isEmpty() ? null : Ranks.parse(cutRanks));
  }

  String describe() {
    return cutFrom.toPlainString()
        + (cutTo == null ? " s to the end" : "–" + cutTo.toPlainString() + " s")
        + (cutRanks.isEmpty() ? "" : ", ranks " + cutRanks);
  }

  /** As the database gives it back, so that equal cuts are equal. */
  private static BigDecimal plain(BigDecimal seconds) {
    return new BigDecimal(seconds.stripTrailingZeros().toPlainString());
  }
}
