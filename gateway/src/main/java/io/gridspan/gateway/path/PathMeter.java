package io.gridspan.gateway.path;

import io.gridspan.core.job.LinkSizes;
import java.util.Arrays;
import java.util.function.LongSupplier;

/**
 * One direction's round trip and rate, and the window that fills the path without a long queue. It
 * is told of rounds: the time from one answered ping to the next.
 */
public final class PathMeter {
  /** Less than this in flight is the small frames, whose receipt can wait. */
  public static final int QUIET_BYTES = 8 * 1024;

  private static final long SHORT_PATH_WINDOW_BYTES = 16 << 20;
  private static final long MIN_WINDOW_BYTES = 1 << 20;

  /** The window over the product. The most lets TCP double; the least covers late receipts. */
  private static final double MAX_GAIN = 3;

  private static final double MIN_GAIN = 1.4;

  /** Leaves room to find that the path has become faster. */
  private static final double PACE_GAIN = 1.8;

  /** Amounts that differ by less may be the same, measured twice. */
  private static final double MARGIN = 1.25;

  /** A path is believed to be long after so many pings and so much time. */
  private static final int SOUNDING_TRIPS = 4;

  private static final long SOUNDING_NS = 400_000_000;

  /** One late answer may be a busy processor's doing. */
  private static final int QUEUED_TRIPS_IF_FULL = 2;

  private final long[] quietTripsNs = new long[16];
  private final double[] rates = new double[10];
  private final Plateau plateau = new Plateau();
  private int quietTrips;
  private long trips;
  private long soundedNs;
  private boolean isSounded;
  private int queuedTrips;
  private int rateSamples;
  private long roundTripNs;
  private boolean tcpSeesQueue;
  private boolean hasLegs;
  private boolean isLate;
  private boolean lastWasLate;
  private long lastBytes;
  private long lastElapsedNs;
  private double bytesPerNs;
  private double fullBytesPerNs;
  private double strainedBytesPerNs;
  private double gain = MAX_GAIN;

  public PathMeter() {
    Arrays.fill(quietTripsNs, Long.MAX_VALUE);
  }

  /**
   * A ping was answered.
   *
   * @param bytesAhead what this end had in flight when the ping left
   * @param tcpTripNs gives TCP's own round trip, or 0 if that is unknown
   */
  public void onRoundTrip(long tripNs, long bytesAhead, LongSupplier tcpTripNs) {
    boolean quiet = bytesAhead < QUIET_BYTES;
    if (quiet || quietTrips == 0 || tripNs < roundTripNs) {
      quietTripsNs[quietTrips++ % quietTripsNs.length] = Math.max(1, tripNs);
      roundTripNs = Long.MAX_VALUE;
      for (long sample : quietTripsNs) {
        roundTripNs = Math.min(roundTripNs, sample);
      }
    }
    soundedNs += tripNs;
    isSounded |= !isLong() || (++trips >= SOUNDING_TRIPS && soundedNs >= SOUNDING_NS);
    isLate = !quiet && isDelayed(tripNs);
    long tcpNs = isLong() && !quiet ? tcpTripNs.getAsLong() : 0;
    tcpSeesQueue = isDelayed(tcpNs);
    // A connection that ends at a relay or proxy knows nothing of the queues beyond it.
    boolean tcpIsBlind = tcpNs < roundTripNs - roundTripNs / 4;
    hasLegs = tcpNs > 0 ? tcpIsBlind : hasLegs;
    // A busy gateway answers late too. What the path is known to hold makes no queue.
    boolean queued = isLate && bytesAhead > productBytes() && (tcpSeesQueue || tcpIsBlind);
    queuedTrips = queued ? queuedTrips + 1 : 0;
    if (queuedTrips > 0) {
      gain = Math.max(MIN_GAIN, gain * 0.8);
    }
  }

  private boolean isDelayed(long tripNs) {
    return tripNs > roundTripNs + roundTripNs / 4 + LinkSizes.LONG_ROUND_TRIP_NS;
  }

  /** So much arrived in a round. It is saturated if more was waiting from its start to its end. */
  public void onRound(long bytes, long elapsedNs, boolean saturated) {
    double rate = (double) bytes / Math.max(elapsedNs, Math.max(1, roundTripNs));
    boolean strains = queuedTrips > 0 || (tcpSeesQueue && 2 * bytes > productBytes());
    if (saturated || lastWasLate) {
      // What was held up behind one packet arrives all at once, so two rounds are taken together.
      rate = Math.min(rate, (double) (bytes + lastBytes) / Math.max(1, elapsedNs + lastElapsedNs));
    }
    lastWasLate = isLate;
    lastBytes = bytes;
    lastElapsedNs = elapsedNs;
    if (queuedTrips == 0 && (saturated || !isFull())) {
      gain = Math.min(MAX_GAIN, gain + 0.2);
    }
    boolean grows = rate > Plateau.GROWTH * bytesPerNs;
    // A round with too little to send says only that the path can do at least so much.
    if (saturated || rate > bytesPerNs) {
      rates[rateSamples++ % rates.length] = rate;
      bytesPerNs = 0;
      for (double sample : rates) {
        bytesPerNs = Math.max(bytesPerNs, sample);
      }
    }
    strainedBytesPerNs = strains ? bytesPerNs : strainedBytesPerNs;
    if (bytesPerNs > MARGIN * fullBytesPerNs) {
      fullBytesPerNs = isFull() && strains ? bytesPerNs : 0;
    }
    if (!saturated) {
      plateau.reset();
    }
    if ((saturated && plateau.isReachedWith(rate))
        || (queuedTrips >= QUEUED_TRIPS_IF_FULL && !grows)) {
      onFull();
    }
  }

  /** The rate of a probe has stopped growing. Without a queue, a processor may be the cause. */
  void onProbeFlat() {
    if (queuedTrips > 0) {
      onFull();
    }
  }

  /** The present rate is all that the path gives. */
  private void onFull() {
    gain = isFull() ? gain : MIN_GAIN;
    fullBytesPerNs = bytesPerNs;
  }

  /** Whether the rate is the path's, and not only the most that has been asked of it. */
  public boolean isFull() {
    return fullBytesPerNs > 0;
  }

  /** Whether a round at about this rate has met a queue, which is a hint and no proof. */
  public boolean seemsFull() {
    return isFull() || bytesPerNs < MARGIN * strainedBytesPerNs;
  }

  /** Whether there are enough round trips for one to be free of a cold start. */
  public boolean isSounded() {
    return isSounded;
  }

  public boolean isLong() {
    return roundTripNs >= LinkSizes.LONG_ROUND_TRIP_NS;
  }

  /** Whether TCP has been seen to end short of the other gateway, at a relay or proxy. */
  boolean hasLegs() {
    return hasLegs;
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

  /**
   * The speed that TCP should keep below while so much is to be sent, or 0. At its own, the start
   * of a full window could overflow a queue.
   */
  public long paceBytesPerSecond(long loadBytes) {
    return isLong() && loadBytes > productBytes() ? (long) (PACE_GAIN * fullBytesPerNs * 1e9) : 0;
  }

  public long windowBytes() {
    return Math.max(
        isLong() ? MIN_WINDOW_BYTES : SHORT_PATH_WINDOW_BYTES, (long) (gain * productBytes()));
  }
}
