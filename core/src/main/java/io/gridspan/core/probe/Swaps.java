package io.gridspan.core.probe;

import io.gridspan.core.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The timings behind b_eff: for each pattern and size, the best time in which every rank sent a
 * message to both its neighbours. A time of 0 stands for a size that was left out.
 */
record Swaps(int ranks, List<List<Point>> rings, List<List<Point>> randomRings) {
  Swaps {
    Texts.require(!rings.isEmpty() && !randomRings.isEmpty(), "it lacks the times for b_eff");
    rings = rings.stream().map(Swaps::filledIn).toList();
    randomRings = randomRings.stream().map(Swaps::filledIn).toList();
  }

  /** The mean over sizes is arithmetic, and those over patterns are geometric. */
  EffectiveBandwidth average(String site, boolean complete) {
    ToDoubleFunction<List<Point>> overSizes =
        laps -> laps.stream().mapToDouble(this::bandwidth).average().orElseThrow();
    ToDoubleFunction<List<Point>> atLargest = laps -> bandwidth(last(laps));
    double ordered = geometricMean(rings, overSizes);
    double random = geometricMean(randomRings, overSizes);
    return new EffectiveBandwidth(
        site,
        ranks,
        Math.sqrt(ordered * random),
        ordered,
        random,
        last(rings.get(0)).bytes(),
        Math.sqrt(geometricMean(rings, atLargest) * geometricMean(randomRings, atLargest)),
        complete);
  }

  private double bandwidth(Point lap) {
    return 2.0 * ranks * lap.bytes() / lap.seconds();
  }

  private static double geometricMean(
      List<List<Point>> patterns, ToDoubleFunction<List<Point>> value) {
    return Math.exp(patterns.stream().mapToDouble(value).map(Math::log).average().orElseThrow());
  }

  /** A lap's time is close to a straight line between two measured sizes. */
  private static List<Point> filledIn(List<Point> laps) {
    Texts.require(
        !laps.isEmpty() && laps.get(0).seconds() > 0 && last(laps).seconds() > 0,
        "it lacks a time for b_eff");
    List<Point> full = new ArrayList<>();
    for (int i = 0; i < laps.size(); i++) {
      Point lap = laps.get(i);
      if (lap.seconds() == 0) {
        Point below = last(full);
        Point above = laps.stream().skip(i).filter(p -> p.seconds() > 0).findFirst().orElseThrow();
        double way = (double) (lap.bytes() - below.bytes()) / (above.bytes() - below.bytes());
        lap = new Point(lap.bytes(), below.seconds() + way * (above.seconds() - below.seconds()));
      }
      full.add(lap);
    }
    return full;
  }

  private static Point last(List<Point> laps) {
    return laps.get(laps.size() - 1);
  }
}
