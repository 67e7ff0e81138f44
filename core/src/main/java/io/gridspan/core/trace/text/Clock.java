package io.gridspan.core.trace.text;

import io.gridspan.core.trace.Selection;

/**
 * Turns a trace's decimal times into ticks since its first event. It sees every time, and then
 * settles on the nanosecond, or a finer power of ten if the times need it and the ticks fit a long.
 */
public final class Clock {
  private static final int LEAST_DIGITS = 9;
  private static final int HARMLESS_DIGITS = 12;
  private static final long MAX_TICKS = 1L << 62;

  private final Stamp first = new Stamp();
  private final Stamp last = new Stamp();
  private boolean started;
  private int digits = LEAST_DIGITS;
  private boolean exact = true;
  private long ticksPerSecond = 1;
  private long femtosPerTick = Stamp.tenTo(Stamp.DIGITS - LEAST_DIGITS);

  public void see(Stamp time) {
    if (!started || time.isBefore(first)) {
      first.set(time);
    }
    if (!started || last.isBefore(time)) {
      last.set(time);
    }
    started = true;
    while (time.femtos() % femtosPerTick != 0) {
      femtosPerTick /= 10;
      digits++;
    }
  }

  /** Ends the seeing. */
  public void settle(Warnings warnings) {
    long seconds = last.seconds() - first.seconds() + 1;
    while (seconds > MAX_TICKS / Stamp.tenTo(digits)) {
      digits--;
      exact = false;
    }
    ticksPerSecond = Stamp.tenTo(digits);
    femtosPerTick = Stamp.tenTo(Stamp.DIGITS - digits);
    if (!exact && digits < HARMLESS_DIGITS) {
      warnings.add(
          "The trace spans " + seconds + " s, so its times are rounded to 1e-" + digits + " s");
    }
  }

  public long ticksPerSecond() {
    return ticksPerSecond;
  }

  /** The latest time seen, which is not to be changed. */
  public Stamp last() {
    return last;
  }

  /** Rounds down. */
  public long ticks(long seconds, long femtos) {
    return (seconds - first.seconds()) * ticksPerSecond
        + Math.floorDiv(femtos - first.femtos(), femtosPerTick);
  }

  public Window window(Selection selection) {
    long end = ticks(last.seconds(), last.femtos());
    long firstTick = selection.firstTick(ticksPerSecond);
    long lastTick = Math.min(end, selection.lastTick(ticksPerSecond));
    Stamp to = stamp(lastTick);
    if (lastTick == end) {
      to.set(last);
    } else if (!exact) {
      // No time that rounds to the last tick may come after the edge.
      to.set(to.seconds(), to.femtos() + femtosPerTick - 1);
    }
    Stamp from = firstTick > end ? to : stamp(firstTick);
    return new Window(firstTick, lastTick, from, to, lastTick == end);
  }

  private Stamp stamp(long ticks) {
    Stamp time = new Stamp();
    time.setTicks(ticks, ticksPerSecond);
    time.add(first);
    return time;
  }
}
