package io.gridspan.gateway.path;

import java.util.Arrays;

/**
 * One direction's round trip and rate, and the window that fills the path without a long queue. It
 * is told of rounds: the time from one answered ping to the next.
 */
public final class PathMeter {
  /** Below this, one TCP stream fills any path, and gathers speed within moments. */
  private static final long LONG_ROUND_TRIP_NS = 4_000_000;

  private static final long SHORT_PATH_WINDOW_BYTES = 16 << 20;
  private static final long MIN_WINDOW_BYTES = 1 << 20;

  /** The window over the product. The most lets TCP double; the least covers late receipts. */
  private static final double MAX_GAIN = 3;

  private static final double MIN_GAIN = 1.4;

  private final long[] quietTripsNs = new long[16];
  private final double[] rates = new double[10];
  private final Plateau plateau = new Plateau();
  private int quietTrips;
  private int rateSamples;
  private long roundTripNs;
  private double bytesPerNs;
  private double fullBytesPerNs;
  private double gain = MAX_GAIN;

  public PathMeter() {
    Arrays.fill(quietTripsNs, Long.MAX_VALUE);
  }

  /** A ping was answered. It is quiet if no bulk of this end's was ahead of it. */
  public void onRoundTrip(long tripNs, boolean quiet) {
    if (quiet || quietTrips == 0 || tripNs < roundTripNs) {
      quietTripsNs[quietTrips++ % quietTripsNs.length] = Math.max(1, tripNs);
      roundTripNs = Long.MAX_VALUE;
      for (long sample : quietTripsNs) {
        roundTripNs = Math.min(roundTripNs, sample);
      }
    }
    boolean queued = tripNs > roundTripNs + roundTripNs / 4 + LONG_ROUND_TRIP_NS;
    if (!quiet) {
      gain = queued ? Math.max(MIN_GAIN, gain * 0.8) : Math.min(MAX_GAIN, gain + 0.1);
    }
  }

  /** So much arrived in a round. It is saturated if more was waiting from its start to its end. */
  public void onRound(long bytes, long elapsedNs, boolean saturated) {
    double rate = (double) bytes / Math.max(elapsedNs, Math.max(1, roundTripNs));
    // A round with too little to send says only that the path can do at least so much.
    if (saturated || rate > bytesPerNs) {
      rates[rateSamples++ % rates.length] = rate;
      bytesPerNs = 0;
      for (double sample : rates) {
        bytesPerNs = Math.max(bytesPerNs, sample);
      }
    }
    if (bytesPerNs > 1.25 * fullBytesPerNs) {
      fullBytesPerNs = 0;
    }
    if (!saturated) {
      plateau.reset();
    } else if (plateau.isReachedWith(rate)) {
      onFull();
    }
  }

  /** The present rate is all that the path gives. */
  void onFull() {
    fullBytesPerNs = bytesPerNs;
  }

  /** Whether the rate is the path's, and not only the most that has been asked of it. */
  public boolean isFull() {
    return fullBytesPerNs > 0;
  }

  /** Whether there are enough round trips for one to be free of a cold start. */
  public boolean isSounded() {
    return quietTrips >= (roundTripNs < 5 * LONG_ROUND_TRIP_NS ? 8 : 3);
  }

  public boolean isLong() {
    return roundTripNs >= LONG_ROUND_TRIP_NS;
  }

  /** 0 until it is known. */
  public long roundTripNs() {
    return roundTripNs;
  }

  public double bytesPerNs() {
    return bytesPerNs;
  }

  /** The bytes that a round trip has been seen to carry. */
  public long productBytes() {
    return (long) (bytesPerNs * roundTripNs);
  }

  public long windowBytes() {
    return Math.max(
        isLong() ? MIN_WINDOW_BYTES : SHORT_PATH_WINDOW_BYTES, (long) (gain * productBytes()));
  }
}
