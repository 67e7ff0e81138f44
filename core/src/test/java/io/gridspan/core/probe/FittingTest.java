package io.gridspan.core.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FittingTest {
  private static final List<Point> WORK =
      List.of(new Point(8, 2e-6), new Point(8, 4e-6), new Point(1000, 4e-6), new Point(1000, 4e-6));

  /** Each point is up to 1% late, and one small and one large message have met a retransmission. */
  @Test
  void findsTheLineInSpiteOfNoiseAndLostPackets() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      double latency = 1e-6 * Math.pow(1e5, random.nextDouble());
      double perByte = latency / (1 << 20) * Math.pow(100, random.nextDouble());
      List<Point> curve = new ArrayList<>();
      for (int power = 4; power <= 22; power += 1 + seed % 3) {
        for (long bytes : List.of((1L << power) - 3, 1L << power, (1L << power) + 3)) {
          curve.add(
              new Point(bytes, (latency + bytes * perByte) * (1 + random.nextDouble() / 100)));
        }
      }
      for (int index : List.of(random.nextInt(3), curve.size() - 1 - random.nextInt(3))) {
        curve.set(index, new Point(curve.get(index).bytes(), curve.get(index).seconds() + 0.2));
      }

      Fit fit = Fitting.of(curve, WORK, 1);

      assertThat(fit.latencySeconds()).as("seed %d", seed).isCloseTo(latency, withinPercentage(2));
      assertThat(fit.secondsPerByte()).as("seed %d", seed).isCloseTo(perByte, withinPercentage(3));
    }
  }

  @Test
  void theProcessorsPartIsTheMeanOfBothEndsAndNoMoreThanTheWhole() {
    Fit far = Fitting.of(List.of(new Point(0, 0.05), new Point(1_000_000, 0.15)), WORK, 1);
    assertThat(far.processorSecondsPerMessage()).isCloseTo(3e-6, withinPercentage(0.01));
    assertThat(far.processorSecondsPerByte()).isCloseTo(1e-9, withinPercentage(0.01));

    Fit near = Fitting.of(List.of(new Point(0, 1e-6), new Point(1_000_000, 1e-4)), WORK, 1);
    assertThat(near.processorSeconds(5000)).isEqualTo(near.seconds(5000));
  }
}
