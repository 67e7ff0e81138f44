package io.gridspan.gateway.path;

/**
 * Measures a long path with padding, in a pause after a burst. TCP sends no faster than it has seen
 * the path deliver, so a program that sends bursts would take half a round trip over each for ever.
 * A probe goes on until a round trip carries many such bursts, or the path is full.
 */
public final class Probe {
  /** With fewer, a burst takes a tenth of a round trip at TCP's pace, and a probe is worthwhile. */
  private static final int FEW_BURSTS = 4;

  /** So many more that the next probe is far off. */
  private static final int BURSTS_PER_ROUND_TRIP = 40;

  /** Bounds the padding. Bursts that are not small beside this show TCP the path by themselves. */
  private static final int MAX_TARGET_BYTES = 16 << 20;

  /** A new TCP connection sends this much at once. */
  private static final int FIRST_WINDOW_BYTES = 14 * 1024;

  /** The round in which it starts, and the one in which its first padding is under way. */
  private static final int ROUNDS_TO_TAKE_EFFECT = 2;

  /** What is in flight over what a round trip delivered. Routers commonly queue one product. */
  private static final double GROWTH = 1.9;

  /** Of two legs, each has the queues for half the product, and a loss would slow TCP for long. */
  private static final double GROWTH_OVER_LEGS = 1.45;

  private static final int MAX_ROUNDS = 20;
  private static final long MIN_REPEAT_NS = 10_000_000_000L;

  private final PathMeter meter;
  private final Plateau plateau = new Plateau();
  private final RecentBytes acknowledged = new RecentBytes();
  private long burstStartNs;
  private long burstBytes;
  private long largestBurstBytes;
  private long servedBurstBytes;
  private boolean hasNewStream;
  private boolean carriesFile;
  private long lastStartNs;

  /** 0 unless it is running. */
  private long targetBytes;

  private long firstBytes;
  private long limitBytes;
  private long reachedBytes;
  private int rounds;

  public Probe(PathMeter meter) {
    this.meter = meter;
  }

  /** Counts the program's bytes. A burst is what it sends within one round trip. */
  public void onSent(int bytes, long nowNs) {
    if (carriesFile) {
      return;
    }
    if (burstBytes == 0 || nowNs - burstStartNs > meter.roundTripNs()) {
      burstStartNs = nowNs;
      burstBytes = 0;
    }
    burstBytes += bytes;
    largestBurstBytes = Math.max(largestBurstBytes, burstBytes);
  }

  /**
   * What is sent until the next pause is no burst. A file is read ahead and written behind, so it
   * shows TCP the path by itself, and padding would only take its room.
   */
  public void onFileData() {
    carriesFile = true;
  }

  /** A new stream knows nothing of the path, and would hold up every burst that it shares in. */
  public void onNewStream() {
    hasNewStream = servedBurstBytes > 0;
  }

  /** Nothing is in flight on any of so many streams. */
  public void onPause(int streams, long nowNs) {
    carriesFile = false;
    if (isRunning() || !meter.isLong() || largestBurstBytes <= FIRST_WINDOW_BYTES) {
      return;
    }
    boolean again = hasNewStream && nowNs - lastStartNs > MIN_REPEAT_NS;
    if (!again && largestBurstBytes <= 2 * servedBurstBytes) {
      return;
    }
    servedBurstBytes = largestBurstBytes;
    long neededBytes = FEW_BURSTS * servedBurstBytes;
    boolean gains =
        !meter.isFull() && meter.productBytes() < neededBytes && neededBytes <= MAX_TARGET_BYTES;
    if (again || gains) {
      targetBytes = Math.min(BURSTS_PER_ROUND_TRIP * servedBurstBytes, MAX_TARGET_BYTES);
      firstBytes = Math.max((long) streams * FIRST_WINDOW_BYTES, again ? 0 : meter.productBytes());
      limitBytes = firstBytes;
      reachedBytes = 0;
      rounds = 0;
      plateau.reset();
      hasNewStream = false;
      lastStartNs = nowNs;
    }
  }

  /** Like TCP, it grows with what arrives, so that little padding waits ahead of a message. */
  public void onAcknowledged(long bytes, long nowNs) {
    if (isRunning() && bytes > 0) {
      long lastTripBytes = acknowledged.add(bytes, nowNs, meter.roundTripNs());
      double growth = meter.hasLegs() ? GROWTH_OVER_LEGS : GROWTH;
      limitBytes = Math.max(firstBytes, (long) (growth * lastTripBytes));
    }
  }

  public void onRound(long bytes, long elapsedNs) {
    if (!isRunning()) {
      return;
    }
    double perRoundTrip = (double) bytes * meter.roundTripNs() / Math.max(1, elapsedNs);
    reachedBytes = Math.max(reachedBytes, (long) perRoundTrip);
    boolean flat = ++rounds > ROUNDS_TO_TAKE_EFFECT && plateau.isReachedWith(perRoundTrip);
    if (flat && 2 * reachedBytes < targetBytes) {
      meter.onProbeFlat();
    }
    if (flat
        || (meter.isFull() && isNear(reachedBytes, meter.productBytes()))
        || isNear(reachedBytes, targetBytes)
        || rounds >= MAX_ROUNDS) {
      targetBytes = 0;
    }
  }

  public long paddingBytes(long bytesInFlight) {
    return Math.min(targetBytes, limitBytes) - bytesInFlight;
  }

  public boolean isRunning() {
    return targetBytes > 0;
  }

  /** Receipts come late, so a round trip carries somewhat less than is kept in flight. */
  private static boolean isNear(long bytes, long target) {
    return 3 * bytes >= 2 * target;
  }
}
