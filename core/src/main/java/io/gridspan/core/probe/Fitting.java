package io.gridspan.core.probe;

import io.gridspan.core.Texts;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/**
 * Fits a line to a ping-pong curve. Least squares would let the noise of the largest sizes drown
 * the latency, and one lost packet tilt the line. So the latency is a median over small messages,
 * and the cost of a byte a median over large ones.
 */
final class Fitting {
  private static final long SMALL_BYTES = 256;

  /** Takes in the three largest powers of two, with their perturbations. */
  private static final double LARGE_SHARE = 0.24;

  private Fitting() {}

  /**
   * @param work the processor time of a message, at two sizes, from each end of the path
   */
  static Fit of(List<Point> curve, List<Point> work, double streamBytesPerSecond) {
    double large = LARGE_SHARE * largest(curve);
    double small = median(curve, point -> point.bytes() <= SMALL_BYTES, Point::seconds);
    double smallBytes = median(curve, point -> point.bytes() <= SMALL_BYTES, Point::bytes);
    Texts.require(large > SMALL_BYTES, "a curve has no large messages");
    double perByte =
        median(
            curve,
            point -> point.bytes() >= large,
            point -> Math.max(0, point.seconds() - small) / (point.bytes() - smallBytes));
    double latency = Math.max(0, small - smallBytes * perByte);

    long workBytes = largest(work);
    double perMessage = median(work, point -> point.bytes() < workBytes, Point::seconds);
    double ofLarge = median(work, point -> point.bytes() == workBytes, Point::seconds);
    double workPerByte = Math.max(0, ofLarge - perMessage) / workBytes;
    // Within a site, ranks that have just slept can take longer than those of a ping-pong.
    return new Fit(
        latency,
        perByte,
        Math.min(perMessage, latency),
        Math.min(workPerByte, perByte),
        streamBytesPerSecond);
  }

  private static long largest(List<Point> points) {
    return points.stream().mapToLong(Point::bytes).max().orElse(0);
  }

  private static double median(
      List<Point> points, Predicate<Point> which, ToDoubleFunction<Point> value) {
    double[] sorted = points.stream().filter(which).mapToDouble(value).sorted().toArray();
    Texts.require(sorted.length > 0, "it lacks the times of a path");
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
