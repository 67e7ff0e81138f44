package io.gridspan.core;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Numbers of bytes as people read and write them. */
public final class Sizes {
  private static final String PREFIXES = "KMGTP";
  private static final Pattern SIZE =
      Pattern.compile("([0-9]{1,15}(?:\\.[0-9]{1,6})?) ?(?:([KMGTP])I?)?B?");

  private Sizes() {}

  public static String format(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = Math.min((63 - Long.numberOfLeadingZeros(bytes)) / 10, PREFIXES.length());
    String number = String.format(Locale.ROOT, "%.1f", bytes / Math.pow(1024, power));
    return number.replace(".0", "") + " " + PREFIXES.charAt(power - 1) + "iB";
  }

  /** Reads 500, 20M or 1.5 GiB. Every prefix is a power of 1024. */
  public static long parse(String text) {
    Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
    Texts.require(size.matches(), "a size is written as 500M or 20G, not as '" + text + "'");
    int power = size.group(2) == null ? 0 : PREFIXES.indexOf(size.group(2)) + 1;
    double bytes = Double.parseDouble(size.group(1)) * Math.pow(1024, power);
    Texts.require(bytes <= 0x1p60, "a size may be 1024P at most, not '" + text + "'");
    return (long) bytes;
  }
}
