package io.gridspan.core.probe;

/** How long something took with messages of one size. */
public record Point(long bytes, double seconds) {
  public Point {
    Figures.check((double) bytes, "bytes");
    Figures.check(seconds, "seconds");
  }
}
