package io.gridspan.portal.pages;

import io.gridspan.core.probe.Units;

/** A probe's numbers as its pages show them. Their templates know it as "units". */
public final class ProbeFigures {
  public String seconds(double seconds) {
    return Units.seconds(seconds);
  }

  public String bytes(double bytes) {
    return Units.bytes(bytes);
  }

  public String rate(double bytesPerSecond) {
    return Units.rate(bytesPerSecond);
  }

  public String path(String from, String to) {
    return from.equals(to) ? "Within " + from : from + " – " + to;
  }

  /** Whose ranks took part in a pattern. */
  public String group(String site) {
    return site.isEmpty() ? "All sites" : "Site " + site;
  }
}
