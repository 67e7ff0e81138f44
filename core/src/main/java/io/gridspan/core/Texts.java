package io.gridspan.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Checks of text that users send. An absent value counts as empty, and a refusal names the field.
 */
public final class Texts {
  private static final int QUOTED_CHARS = 60;

  private Texts() {}

  /** One line, without the spaces around it. */
  public static String line(@Nullable String text, String field, int maxChars) {
    String line = any(text, field, maxChars).strip();
    require(line.chars().noneMatch(Character::isISOControl), field + " must be one line of text");
    return line;
  }

  /** Lines that end in LF, however an editor or a browser ended them. */
  public static String lines(@Nullable String text, String field, int maxChars) {
    return any(text, field, maxChars).replace("\uFEFF", "").replaceAll("\r\n?", "\n");
  }

  /** Whatever a process can be given as an argument, unchanged. */
  public static String any(@Nullable String text, String field, int maxChars) {
    String value = text == null ? "" : text;
    require(
        value.length() <= maxChars,
        field + " may have " + maxChars + " characters, not " + value.length());
    require(
        value.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE),
        field + " holds a zero byte or is not valid Unicode");
    return value;
  }

  public static <T> List<T> list(@Nullable List<T> items, String field, int maxItems) {
    List<T> list = items == null ? List.of() : items;
    require(
        list.size() <= maxItems, field + " may have " + maxItems + " entries, not " + list.size());
    require(list.stream().allMatch(item -> item != null), field + " has an entry that is null");
    return List.copyOf(list);
  }

  public static int number(int value, String field, int least, int most) {
    require(
        value >= least && value <= most,
        field + " must be from " + least + " to " + most + ", not " + value);
    return value;
  }

  /** A piece of somebody's file, made fit for a message. */
  public static String quote(String text) {
    String start = text.length() > QUOTED_CHARS ? text.substring(0, QUOTED_CHARS) + "..." : text;
    return "'" + start.replaceAll("[\\p{Cc}\\p{Cs}]", "?") + "'";
  }

  /** As in "1 job" and "2 jobs". */
  public static String count(long number, String thing) {
    return number + " " + thing + (number == 1 ? "" : "s");
  }

  public static void require(boolean condition, String complaint) {
    if (!condition) {
      throw new IllegalArgumentException(complaint);
    }
  }
}
