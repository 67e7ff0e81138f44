package io.gridspan.core.probe;

import io.gridspan.core.Texts;
import java.util.List;

/**
 * The way between two ranks: of two sites, or of one if {@code from} equals {@code to}. It stands
 * for both directions.
 *
 * @param curve half the round trip of a ping-pong, by rising size
 */
public record ProbedPath(String from, String to, Fit fit, List<Point> curve) {
  public ProbedPath {
    from = Texts.line(from, "a path's from", 32);
    to = Texts.line(to, "a path's to", 32);
    Texts.require(fit != null, "the path from " + from + " to " + to + " has no fit");
    curve = Texts.list(curve, "a curve", 1000);
  }

  public boolean joins(String one, String other) {
    return (from.equals(one) && to.equals(other)) || (from.equals(other) && to.equals(one));
  }

  public boolean crossesSites() {
    return !from.equals(to);
  }

  /** The bandwidth-delay product: what must be under way to keep the path full. */
  public long bytesInFlight() {
    return Math.round(fit.streamBytesPerSecond() * 2 * fit.latencySeconds());
  }
}
