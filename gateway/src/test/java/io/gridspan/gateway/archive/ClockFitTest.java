package io.gridspan.gateway.archive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ClockFitTest {
  private static final long SECOND = 1_000_000_000;

  @Test
  void findsOffsetAndDriftThroughCongestion() {
    LongStream.range(0, 200).forEach(seed -> check(seed, 0));
  }

  @Test
  void followsADriftThatChanges() {
    LongStream.range(0, 50).forEach(seed -> check(seed, 2_000_000));
  }

  @Test
  void leavesASharedClockExactlyAsItIs() {
    Random random = new Random(1);
    ClockFit.Samples samples = new ClockFit.Samples();
    for (long time = 0; time < 100 * SECOND; time += SECOND) {
      samples.add(trip(time, 5_000 + random.nextInt(90_000), 5_000, ours -> ours));
    }
    assertThat(samples.fit().toOurs(12_345_678_901L)).isEqualTo(12_345_678_901L);
  }

  @Test
  void aSmallOffsetOverALongWayIsNotTakenForNone() {
    ClockFit.Samples samples = new ClockFit.Samples();
    samples.add(trip(SECOND, 50_000_000, 50_000_000, ours -> ours + 7_000_000));
    assertThat(samples.fit().toOurs(7_000_000)).isZero();
  }

  /** Half of all round trips wait up to 50 ms on one way. */
  private static void check(long seed, long wanderNs) {
    Random random = new Random(seed);
    long offset = random.nextLong(-1_000_000 * SECOND, 1_000_000 * SECOND);
    double drift = random.nextDouble(-500e-6, 500e-6);
    long way = random.nextBoolean() ? 30_000 : 40_000_000;
    long length = SECOND * random.nextInt(wanderNs > 0 ? 2000 : 60, 20_000);
    LongUnaryOperator theirs =
        ours -> ours + offset + (long) (drift * ours + wanderNs * Math.sin(6.0 * ours / length));
    ClockFit.Samples samples = new ClockFit.Samples();
    for (long time = 0; time <= length; time += SECOND) {
      boolean calm = time == 0 || time == length || random.nextBoolean();
      long wait = calm ? random.nextInt(20_000) : random.nextInt(50_000_000);
      boolean there = random.nextBoolean();
      samples.add(trip(time, way + (there ? wait : 0), way + (there ? 0 : wait), theirs));
    }
    ClockFit fit = samples.fit();
    long before = Long.MIN_VALUE;
    for (long time = 0; time <= length; time += length / 500) {
      long found = fit.toOurs(theirs.applyAsLong(time));
      assertThat(Math.abs(found - time)).as("seed %d at %d", seed, time).isLessThan(250_000);
      assertThat(found).isGreaterThan(before);
      before = found;
    }
  }

  private static RoundTrip trip(long start, long there, long back, LongUnaryOperator theirs) {
    return new RoundTrip(start, theirs.applyAsLong(start + there), start + there + back);
  }
}
