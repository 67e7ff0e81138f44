package io.gridspan.agents.host;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Fits text from other programs into a message that the portal will take. */
public final class Clip {
  private Clip() {}

  /** The first {@code maxChars} characters at most. */
  public static String start(String text, int maxChars) {
    return valid(text.length() <= maxChars ? text : text.substring(0, maxChars - 3) + "...");
  }

  /** The last {@code maxChars} characters at most. */
  public static String end(String text, int maxChars) {
    return valid(
        text.length() <= maxChars ? text : "..." + text.substring(text.length() - maxChars + 3));
  }

  private static String valid(String text) {
    // Encoding turns half a surrogate pair into a question mark.
    return new String(text.replace('\0', ' ').getBytes(UTF_8), UTF_8);
  }
}
