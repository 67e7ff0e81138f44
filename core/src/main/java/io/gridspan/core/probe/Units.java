package io.gridspan.core.probe;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** A probe's figures for people: three digits and a decimal prefix. */
public final class Units {
  private static final List<String> PREFIXES = List.of("p", "n", "µ", "m", "", "k", "M", "G", "T");
  private static final int NO_PREFIX = PREFIXES.indexOf("");
  private static final MathContext DIGITS = new MathContext(3);

  private Units() {}

  public static String seconds(double seconds) {
    return format(seconds, 0, NO_PREFIX, "s");
  }

  public static String bytes(double bytes) {
    return format(bytes, NO_PREFIX, PREFIXES.size() - 1, "B");
  }

  public static String rate(double bytesPerSecond) {
    return bytes(bytesPerSecond) + "/s";
  }

  /** As networks are sold. */
  public static String bitRate(double bytesPerSecond) {
    return format(8 * bytesPerSecond, NO_PREFIX, PREFIXES.size() - 1, "bit/s");
  }

  private static String format(double value, int leastPrefix, int mostPrefix, String unit) {
    BigDecimal number = BigDecimal.valueOf(value).round(DIGITS);
    int thousands = value == 0 ? 0 : Math.floorDiv(number.precision() - number.scale() - 1, 3);
    int prefix = Math.max(leastPrefix, Math.min(NO_PREFIX + thousands, mostPrefix));
    return number.movePointLeft(3 * (prefix - NO_PREFIX)).stripTrailingZeros().toPlainString()
        + " "
        + PREFIXES.get(prefix)
        + unit;
  }
}
