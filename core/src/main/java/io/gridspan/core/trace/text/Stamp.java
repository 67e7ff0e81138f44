package io.gridspan.core.trace.text;

/**
 * A decimal time or duration, exact to the femtosecond, which a double is not. It is mutable, so
 * that reading an event allocates nothing.
 */
public final class Stamp {
  /** A text in seconds has its decimal point this many places from that of seconds. */
  public static final int SECONDS = 0;

  public static final int MICROSECONDS = 6;

  static final long MAX_SECONDS = 1_000_000_000_000_000L;
  static final int DIGITS = 15;
  static final long FEMTOS = 1_000_000_000_000_000L;

  private static final int MAX_CHARS = 400;
  private static final long[] POWERS = new long[DIGITS + 1];

  static {
    POWERS[0] = 1;
    for (int i = 1; i <= DIGITS; i++) {
      POWERS[i] = 10 * POWERS[i - 1];
    }
  }

  private long seconds;
  private long femtos;

  static long tenTo(int power) {
    return POWERS[power];
  }

  /** Rounded down, also before 0. */
  public long seconds() {
    return seconds;
  }

  public long femtos() {
    return femtos;
  }

  /** The femtoseconds may be up to a second out of their range, either way. */
  public void set(long newSeconds, long newFemtos) {
    int carry = newFemtos < 0 ? -1 : newFemtos >= FEMTOS ? 1 : 0;
    seconds = newSeconds + carry;
    femtos = newFemtos - carry * FEMTOS;
  }

  public void set(Stamp other) {
    set(other.seconds, other.femtos);
  }

  public void add(Stamp other) {
    set(seconds + other.seconds, femtos + other.femtos);
  }

  public void subtract(Stamp other) {
    set(seconds - other.seconds, femtos - other.femtos);
  }

  /** Rounds down, where a tick is no whole number of femtoseconds. */
  public void setTicks(long ticks, long ticksPerSecond) {
    long rest = ticks % ticksPerSecond;
    long fraction =
        FEMTOS % ticksPerSecond == 0
            ? rest * (FEMTOS / ticksPerSecond)
            : (long) ((double) rest / ticksPerSecond * FEMTOS);
    set(ticks / ticksPerSecond, fraction);
  }

  public boolean isBefore(Stamp other) {
    return seconds < other.seconds || (seconds == other.seconds && femtos < other.femtos);
  }

  /** Takes a number such as -1.5e3, and returns false for anything else, or from 10^15 s up. */
  public boolean parse(char[] text, int from, int to, int unit) {
    if (from == to || to - from > MAX_CHARS) {
      return false;
    }
    boolean negative = text[from] == '-';
    int first = negative || text[from] == '+' ? from + 1 : from;
    int point = skipDigits(text, first, to);
    int end = point < to && text[point] == '.' ? skipDigits(text, point + 1, to) : point;
    int exponent = end == to ? 0 : exponent(text, end, to);
    if (exponent == Integer.MIN_VALUE || end - first == (end > point ? 1 : 0)) {
      return false;
    }
    long whole = 0;
    long fraction = 0;
    int power = point - first + exponent - unit;
    for (int i = first; i < end; i++) {
      if (i == point) {
        continue;
      }
      int digit = text[i] - '0';
      power--;
      if (power >= DIGITS) {
        if (digit != 0) {
          return false;
        }
      } else if (power >= 0) {
        whole += digit * POWERS[power];
      } else if (power >= -DIGITS) {
        fraction += digit * POWERS[DIGITS + power];
      } else if (power == -DIGITS - 1 && digit >= 5) {
        fraction++;
      }
    }
    set(negative ? -whole : whole, negative ? -fraction : fraction);
    return isInRange();
  }

  /** Whether its text would be read again. */
  public boolean isInRange() {
    return seconds < MAX_SECONDS
        && (seconds > -MAX_SECONDS || (seconds == -MAX_SECONDS && femtos > 0));
  }

  private static int skipDigits(char[] text, int from, int to) {
    int at = from;
    while (at < to && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }

  /** The least int stands for none that makes sense. */
  private static int exponent(char[] text, int from, int to) {
    int first = from + 1 < to && (text[from + 1] == '-' || text[from + 1] == '+') ? 2 : 1;
    int digits = to - from - first;
    boolean marked = text[from] == 'e' || text[from] == 'E';
    if (!marked || digits < 1 || digits > 4 || skipDigits(text, from + first, to) != to) {
      return Integer.MIN_VALUE;
    }
    int value = 0;
    for (int i = from + first; i < to; i++) {
      value = 10 * value + text[i] - '0';
    }
    return text[from + 1] == '-' ? -value : value;
  }

  /** Writes it as a plain decimal with no needless zero. */
  public void appendTo(StringBuilder text, int unit) {
    long whole = seconds;
    long fraction = femtos;
    if (whole < 0) {
      text.append('-');
      whole = fraction == 0 ? -whole : -whole - 1;
      fraction = fraction == 0 ? 0 : FEMTOS - fraction;
    }
    int decimals = DIGITS - unit;
    long units = fraction / POWERS[decimals];
    if (whole == 0) {
      text.append(units);
    } else {
      appendPadded(text.append(whole), units, unit);
    }
    fraction %= POWERS[decimals];
    if (fraction != 0) {
      for (; fraction % 10 == 0; fraction /= 10) {
        decimals--;
      }
      appendPadded(text.append('.'), fraction, decimals);
    }
  }

  private static void appendPadded(StringBuilder text, long value, int digits) {
    for (int i = digits - 1; i > 0 && value < POWERS[i]; i--) {
      text.append('0');
    }
    if (digits > 0) {
      text.append(value);
    }
  }

  public String toText(int unit) {
    StringBuilder text = new StringBuilder();
    appendTo(text, unit);
    return text.toString();
  }
}
