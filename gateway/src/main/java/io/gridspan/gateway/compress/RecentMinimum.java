package io.gridspan.gateway.compress;

import java.util.Arrays;

/**
 * The least of the last few timings. A thread that loses its core makes a timing too long and never
 * too short, so the least is the one to believe.
 */
final class RecentMinimum {
  private final double[] samples;
  private int next;

  RecentMinimum(int count, double initial) {
    samples = new double[count];
    Arrays.fill(samples, initial);
  }

  void add(double sample) {
    samples[next] = sample;
    next = (next + 1) % samples.length;
  }

  double get() {
    double least = samples[0];
    for (double sample : samples) {
      least = Math.min(least, sample);
    }
    return least;
  }
}
