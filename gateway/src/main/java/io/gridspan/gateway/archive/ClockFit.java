package io.gridspan.gateway.archive;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Turns another clock's times into ours, along a line with as few bends as the round trips allow.
 *
 * <p>A round trip that took longer than the quickest has waited somewhere, and may be off by half
 * of that. So the quickest gives the offset, and a slower one bends the line only if the line
 * misses it by more. Beyond the outer bends, the overall drift goes on.
 */
final class ClockFit {
  static final ClockFit SAME = new ClockFit(new TreeMap<>());

  /** How far apart even the quickest round trips' offsets may be. */
  private static final long JITTER_NS = 100_000;

  /** Over a longer way, an offset of zero is too likely to fit by chance. */
  private static final long NEARBY_NS = 5_000_000;

  private static final double MAX_DRIFT = 0.5;

  private final long[] times;
  private final long[] offsets;
  private final double drift;

  private ClockFit(SortedMap<Long, Long> bends) {
    times = bends.keySet().stream().mapToLong(Long::longValue).toArray();
    offsets = bends.values().stream().mapToLong(Long::longValue).toArray();
    drift = times.length < 2 ? 0 : slope(0, times.length - 1);
  }

  private static ClockFit of(List<RoundTrip> trips) {
    List<RoundTrip> unused = new ArrayList<>(trips);
    unused.sort(Comparator.comparingLong(RoundTrip::length));
    if (unused.isEmpty()) {
      return SAME;
    }
    long quickest = unused.get(0).length();
    if (quickest < NEARBY_NS
        && trips.stream().allMatch(t -> t.asked() <= t.theirs() && t.theirs() <= t.answered())) {
      return SAME;
    }
    TreeMap<Long, Long> bends = new TreeMap<>();
    ClockFit fit = SAME;
    for (int i = 0; i < unused.size(); i++) {
      RoundTrip trip = unused.get(i);
      long tolerance = (trip.length() - quickest) / 2 + Math.min(quickest / 2, JITTER_NS);
      if (bends.isEmpty() || Math.abs(fit.offsetAt(trip.theirs()) - trip.offset()) > tolerance) {
        bends.putIfAbsent(trip.theirs(), trip.offset());
        fit = new ClockFit(bends);
        unused.remove(i);
        i = -1; // The new bend may have moved the line away from a quicker one.
      }
    }
    return fit;
  }

  long toOurs(long theirs) {
    return theirs + offsetAt(theirs);
  }

  private long offsetAt(long time) {
    if (times.length == 0) {
      return 0;
    }
    int found = Arrays.binarySearch(times, time);
    int before = found >= 0 ? found : -found - 2;
    int from = Math.max(before, 0);
    double slope = before < 0 || before == times.length - 1 ? drift : slope(before, before + 1);
    return offsets[from] + (long) (slope * (time - times[from]));
  }

  private double slope(int from, int to) {
    double slope = (double) (offsets[to] - offsets[from]) / (times[to] - times[from]);
    return Math.max(-MAX_DRIFT, Math.min(MAX_DRIFT, slope));
  }

  /** Keeps the quickest round trip of each stretch of time, and few stretches of a long job. */
  static final class Samples {
    private static final int MAX_KEPT = 256;

    private List<RoundTrip> kept = new ArrayList<>();
    private long stretchNs = 1_000_000;

    /** In order of time. */
    void add(RoundTrip trip) {
      keep(trip);
      while (kept.size() > MAX_KEPT && stretchNs <= Long.MAX_VALUE / 2) {
        List<RoundTrip> many = kept;
        kept = new ArrayList<>();
        stretchNs *= 2;
        many.forEach(this::keep);
      }
    }

    private void keep(RoundTrip trip) {
      int last = kept.size() - 1;
      if (last < 0 || kept.get(last).asked() / stretchNs != trip.asked() / stretchNs) {
        kept.add(trip);
      } else if (trip.length() < kept.get(last).length()) {
        kept.set(last, trip);
      }
    }

    ClockFit fit() {
      return of(kept);
    }
  }
}
