package io.gridspan.core.trace.text;

/**
 * The time that a cut keeps, both in ticks and as the source writes times. It ends with the trace
 * at the latest; one that starts after that holds nothing, and has both edges there.
 */
public record Window(long first, long last, Stamp from, Stamp to, boolean reachesEnd) {
  public boolean contains(long tick) {
    return first <= tick && tick <= last;
  }

  public boolean overlaps(long start, long end) {
    return Math.max(first, start) <= Math.min(last, end);
  }

  public boolean isWhole() {
    return first == 0 && reachesEnd;
  }

  /** Moves a time outside to the nearer edge, and says whether it did. */
  public boolean clip(Stamp time) {
    boolean early = time.isBefore(from);
    if (early || to.isBefore(time)) {
      time.set(early ? from : to);
      return true;
    }
    return false;
  }
}
