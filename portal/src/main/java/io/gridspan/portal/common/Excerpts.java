package io.gridspan.portal.common;

/** The starts of texts that may be of any length, and hold anything. */
public final class Excerpts {
  private Excerpts() {}

  /** A longer text is cut between two characters, and gets an ellipsis beyond the limit. */
  public static String start(String text, int maxChars) {
    if (text.length() <= maxChars) {
      return text;
    }
    boolean splitsPair = Character.isLowSurrogate(text.charAt(maxChars));
    return text.substring(0, maxChars - (splitsPair ? 1 : 0)) + "…";
  }

  /** With spaces for control characters, and for what is not valid Unicode. */
  public static String oneLine(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cs}]", " ");
  }
}
