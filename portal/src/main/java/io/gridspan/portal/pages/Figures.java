package io.gridspan.portal.pages;

import io.gridspan.core.Sizes;
import io.gridspan.core.probe.Units;
import io.gridspan.core.trace.Format;
import io.gridspan.portal.analysis.Comparison;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** A trace's numbers as pages show them. Templates know it as "figures". */
public final class Figures {
  private static final MathContext DIGITS = new MathContext(3);

  public String format(String word) {
    return Format.named(word).title();
  }

  public String whole(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public String seconds(double seconds) {
    return seconds >= 100 ? whole(Math.round(seconds)) + " s" : Units.seconds(seconds);
  }

  public String compared(Comparison.Unit unit, Object value) {
    if (!(value instanceof Number number)) {
      return value.toString().isEmpty() ? "–" : value.toString();
    }
    return switch (unit) {
      case TEXT, COUNT -> whole(number.longValue());
      case SECONDS -> seconds(number.doubleValue());
      case BYTES -> Sizes.format(number.longValue());
      case SHARE -> share(number.doubleValue());
      case FACTOR -> new BigDecimal(number.doubleValue(), DIGITS).toPlainString() + "×";
    };
  }

  public String share(double share) {
    return String.format(Locale.ROOT, share == 0 ? "%.0f%%" : "%.1f%%", 100 * share);
  }
}
