package io.gridspan.core.trace.index;

import io.gridspan.core.trace.Definitions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/** Adds up a profile from timelines that come in order of rank. Times are in ticks. */
final class Profiler {
  private final Definitions definitions;
  private final boolean[] isMpi;
  private final long[] calls;
  private final long[] longest;
  private final double[] inclusive;
  private final double[] exclusive;
  private final double[] atThisRank;
  private final double[] atSlowestRank;
  private final int[] slowestRank;
  private final BitSet calledAtThisRank = new BitSet();
  private int rank = -1;
  private int ranksWithCalls;

  private int openMpiCalls;
  private boolean callsMpi;
  private double inMpi;
  private double mpiTimelines;

  Profiler(Definitions definitions) {
    this.definitions = definitions;
    int regions = definitions.regions().size();
    isMpi = new boolean[regions];
    for (int region = 0; region < regions; region++) {
      isMpi[region] = definitions.regions().get(region).isMpi();
    }
    calls = new long[regions];
    longest = new long[regions];
    inclusive = new double[regions];
    exclusive = new double[regions];
    atThisRank = new double[regions];
    atSlowestRank = new double[regions];
    slowestRank = new int[regions];
  }

  void startTimeline(int timeline) {
    int next = definitions.timelines().get(timeline).rank();
    if (next != rank || next < 0) {
      endRank();
    }
    rank = next;
    callsMpi = false;
  }

  /** Time passes, with this region innermost, or none if it is -1. */
  void pass(long ticks, int innermost) {
    if (innermost >= 0) {
      exclusive[innermost] += (double) ticks;
    }
    if (openMpiCalls > 0) {
      inMpi += (double) ticks;
    }
  }

  void enter(int region) {
    if (isMpi[region]) {
      openMpiCalls++;
      callsMpi = true;
    }
  }

  void leave(int region, long ticks) {
    openMpiCalls -= isMpi[region] ? 1 : 0;
    calls[region]++;
    longest[region] = Math.max(longest[region], ticks);
    atThisRank[region] += (double) ticks;
    calledAtThisRank.set(region);
  }

  void endTimeline(long length) {
    if (callsMpi) {
      mpiTimelines += (double) length;
    }
  }

  private void endRank() {
    ranksWithCalls += calledAtThisRank.isEmpty() ? 0 : 1;
    calledAtThisRank.stream()
        .forEach(
            region -> {
              if (atThisRank[region] > atSlowestRank[region] || inclusive[region] == 0) {
                atSlowestRank[region] = atThisRank[region];
                slowestRank[region] = rank;
              }
              inclusive[region] += atThisRank[region];
              atThisRank[region] = 0;
            });
    calledAtThisRank.clear();
  }

  Profile finish() {
    endRank();
    List<Profile.Row> rows = new ArrayList<>();
    for (int region = 0; region < calls.length; region++) {
      if (calls[region] > 0) {
        double mean = inclusive[region] / ranksWithCalls;
        rows.add(
            new Profile.Row(
                region,
                definitions.regions().get(region).name(),
                calls[region],
                definitions.seconds(inclusive[region]),
                definitions.seconds(exclusive[region]),
                definitions.seconds((double) longest[region]),
                mean == 0 ? 1 : atSlowestRank[region] / mean,
                slowestRank[region]));
      }
    }
    rows.sort(
        Comparator.comparingDouble(Profile.Row::inclusiveSeconds)
            .reversed()
            .thenComparing(Profile.Row::name, Summary.CODE_POINT_ORDER));
    return new Profile(List.copyOf(rows), mpiTimelines == 0 ? 0 : inMpi / mpiTimelines);
  }
}
