package io.gridspan.core.job;

/** The TCP ports that a listener may take, both ends included. */
public record PortRange(int first, int last) {
  /** Whichever port the system picks. */
  public static final PortRange ANY = new PortRange(0, 0);

  /** Parses {@code FIRST-LAST} or a single port. */
  public static PortRange parse(String text) {
    int dash = text.indexOf('-');
    int first = Numbers.parse(dash < 0 ? text : text.substring(0, dash), "a port", 1, 65535);
    return new PortRange(
        first, Numbers.parse(text.substring(dash + 1), "the last port", first, 65535));
  }

  @Override
  public String toString() {
    return first == last ? Integer.toString(first) : first + "-" + last;
  }
}
