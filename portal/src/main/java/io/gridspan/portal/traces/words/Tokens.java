package io.gridspan.portal.traces.words;

import io.gridspan.core.trace.metadata.Spelling;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What texts are stored as, and looked for by. A word is split at all but letters and digits; each
 * part is a token, and so is each pair of neighbours, by which MPI_Send is told from MPI_Recv
 * beside a send. The last part of a word that is looked for may be the start of a longer one,
 * unless it is a number.
 */
public final class Tokens {
  private static final Pattern SEPARATORS = Pattern.compile("[^\\p{L}\\p{M}\\p{N}+#]+");
  private static final Pattern HUMP = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");

  /** Chinese and Japanese have no spaces, so each of their characters is a part. */
  private static final Pattern IDEOGRAPH =
      Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}]");

  /** Code points. PostgreSQL takes tokens of up to 2,046 bytes. */
  private static final int MAX_PART = 100;

  private static final int MAX_NAME = 400;

  private Tokens() {}

  public static void ofText(String text, Set<String> tokens) {
    for (String spelling : Set.copyOf(List.of(text, HUMP.matcher(text).replaceAll("_")))) {
      for (String word : words(spelling)) {
        List<String> parts = parts(word);
        tokens.addAll(parts);
        tokens.addAll(pairs(parts));
        // So that "solver" finds "solver+halo".
        parts.forEach(part -> tokens.addAll(parts(part.replaceAll("[+#]", " "))));
      }
    }
  }

  /** The token of a region's whole name. */
  static String ofName(String name) {
    return "=" + clip(Spelling.fold(name), MAX_NAME);
  }

  /** Folded, and without those that have nothing to look for. */
  public static List<String> words(String text) {
    return Stream.of(Spelling.fold(text).split(" "))
        .filter(word -> !parts(word).isEmpty())
        .toList();
  }

  /** A tsquery for one of {@link #words}. */
  public static String forWord(String word) {
    List<String> parts = parts(word);
    List<String> tokens = parts.size() == 1 ? parts : pairs(parts);
    boolean isNumber = parts.get(parts.size() - 1).chars().allMatch(Character::isDigit);
    return tokens.stream().map(Tokens::quote).collect(Collectors.joining(" & "))
        + (isNumber ? "" : ":*");
  }

  /** A tsquery for a region's whole name or, with a star at its end, for the start of one. */
  static String forName(String name) {
    return name.endsWith("*")
        ? quote(ofName(name.substring(0, name.length() - 1))) + ":*"
        : quote(ofName(name));
  }

  private static List<String> parts(String word) {
    return SEPARATORS
        .splitAsStream(IDEOGRAPH.matcher(word).replaceAll(" $0 "))
        .filter(part -> part.chars().anyMatch(c -> c != '+' && c != '#'))
        .map(part -> clip(part, MAX_PART))
        .toList();
  }

  private static List<String> pairs(List<String> parts) {
    return IntStream.range(1, parts.size())
        .mapToObj(i -> "_" + parts.get(i - 1) + "_" + parts.get(i))
        .toList();
  }

  private static String clip(String text, int most) {
    return text.codePoints()
        .filter(c -> c != 0 && Character.getType(c) != Character.SURROGATE)
        .limit(most)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }

  private static String quote(String token) {
    return "'" + token.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
