package io.gridspan.core.trace.metadata;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Takes from a text what should make no difference when it is compared. */
public final class Spelling {
  /** Only those of Latin, Greek and Cyrillic: in other scripts, a mark is a part of the word. */
  private static final Pattern ACCENTS = Pattern.compile("[\\u0300-\\u036f\\p{Cf}]+");

  private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");
  private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");

  private Spelling() {}

  /** In lower case, without accents, and with single spaces. */
  public static String fold(String text) {
    // By way of upper case, which makes ß into SS and both sigmas into one.
    String lower =
        Normalizer.normalize(text, Normalizer.Form.NFKD)
            .toUpperCase(Locale.ROOT)
            .toLowerCase(Locale.ROOT);
    return squeeze(ACCENTS.matcher(lower).replaceAll(""))
        .replace('ς', 'σ')
        .replace('ø', 'o')
        .replace('ł', 'l')
        .replace('đ', 'd')
        .replace("æ", "ae")
        .replace("œ", "oe");
  }

  /** On one line, with single spaces. */
  static String squeeze(String text) {
    return SPACES.matcher(text).replaceAll(" ").strip();
  }

  /** Folded, with hyphens between its words. */
  static String key(String text) {
    String words = SEPARATORS.matcher(fold(text)).replaceAll(" ").strip();
    return Normalizer.normalize(words.replace(' ', '-'), Normalizer.Form.NFC);
  }
}
