package io.gridspan.portal.pages;

import io.gridspan.core.trace.Format;
import io.gridspan.portal.analysis.Comparison;
import io.gridspan.core.Sizes;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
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
    if (seconds >= 100) {
      return whole(Math.round(seconds)) + " s";
    }
    List<String> units = List.of("s", "ms", "µs", "ns");
    BigDecimal number = BigDecimal.valueOf(seconds).round(DIGITS);
    int unit = 0;
    for (; seconds > 0 && number.compareTo(BigDecimal.ONE) < 0 && unit < units.size() - 1; unit++) {
      number = number.movePointRight(3);
    }
    return number.stripTrailingZeros().toPlainString() + " " + units.get(unit);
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
