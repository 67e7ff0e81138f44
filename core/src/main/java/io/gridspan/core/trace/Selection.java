package io.gridspan.core.trace;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/**
 * A part of a trace: a window that includes both its ends, in seconds from the first event, on some
 * ranks. Timelines without a rank belong to a selection of all ranks alone.
 *
 * @param to null for the end of the trace
 * @param ranks null for all
 */
public record Selection(BigDecimal from, @Nullable BigDecimal to, @Nullable Ranks ranks) {
  public static final Selection EVERYTHING = new Selection(BigDecimal.ZERO, null, null);

  private static final int MAX_DIGITS = 40;
  private static final BigDecimal LAST_TICK = BigDecimal.valueOf(Long.MAX_VALUE);

  public Selection {
    checkTime(from);
    if (to != null) {
      checkTime(to);
      if (to.compareTo(from) < 0) {
        throw new IllegalArgumentException(
            "the window ends at %s s, before it starts at %s s"
                .formatted(to.toPlainString(), from.toPlainString()));
      }
    }
  }

  private static void checkTime(BigDecimal seconds) {
    if (seconds.precision() > MAX_DIGITS || Math.abs((long) seconds.scale()) > MAX_DIGITS) {
      throw new IllegalArgumentException("a time may have " + MAX_DIGITS + " digits");
    }
    if (seconds.signum() < 0) {
      throw new IllegalArgumentException(
          "times count from the first event, so none is " + seconds.toPlainString());
    }
  }

  public long firstTick(long ticksPerSecond) {
    return ticks(from, ticksPerSecond);
  }

  public long lastTick(long ticksPerSecond) {
    return to == null ? Long.MAX_VALUE : ticks(to, ticksPerSecond);
  }

  public boolean includes(Timeline timeline) {
    return ranks == null || ranks.contains(timeline.rank());
  }

  /** The nearest tick, so that a time which was printed as a decimal finds its event again. */
  private static long ticks(BigDecimal seconds, long ticksPerSecond) {
    return seconds
        .multiply(BigDecimal.valueOf(ticksPerSecond))
        .min(LAST_TICK)
        .setScale(0, RoundingMode.HALF_UP)
        .longValueExact();
  }
}
