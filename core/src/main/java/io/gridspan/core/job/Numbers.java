package io.gridspan.core.job;

/** Strict parsing of the numbers in a job's description. */
final class Numbers {
  private Numbers() {}

  static int parse(String text, String what, int least, int most) {
    boolean digits = !text.isEmpty() && text.length() <= 9;
    for (int i = 0; i < text.length(); i++) {
      digits &= text.charAt(i) >= '0' && text.charAt(i) <= '9';
    }
    if (!digits || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
      throw new IllegalArgumentException(
          what + " must be a number from " + least + " to " + most + ", not '" + text + "'");
    }
    return Integer.parseInt(text);
  }
}
