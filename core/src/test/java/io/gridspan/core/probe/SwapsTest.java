package io.gridspan.core.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class SwapsTest {
  /**
   * Two ranks send four messages in a lap, so a lap of 1 s with 100 bytes is 400 bytes a second.
   */
  @Test
  void averagesSizesArithmeticallyAndPatternsGeometrically() {
    List<Point> slow = List.of(new Point(50, 1), new Point(150, 1));
    List<Point> fast = List.of(new Point(50, 0.0625), new Point(150, 0.0625));

    EffectiveBandwidth all = new Swaps(2, List.of(slow, fast), List.of(slow)).average("", true);

    assertThat(all.ringsBytesPerSecond()).isCloseTo(1600, within(1e-6));
    assertThat(all.randomBytesPerSecond()).isCloseTo(400, within(1e-6));
    assertThat(all.bytesPerSecond()).isCloseTo(800, within(1e-6));
    assertThat(all.bytesPerSecondAtLargest()).isCloseTo(1200, within(1e-6));
    assertThat(all.largestBytes()).isEqualTo(150);
  }

  @Test
  void sizesThatWereLeftOutLieOnTheLineBetweenTheirNeighbours() {
    List<Point> gaps = List.of(new Point(1, 2), new Point(3, 0), new Point(5, 0), new Point(9, 10));

    assertThat(new Swaps(2, List.of(gaps), List.of(gaps)).rings().get(0))
        .containsExactly(new Point(1, 2), new Point(3, 4), new Point(5, 6), new Point(9, 10));
  }
}
