package io.gridspan.core.trace.text;

import io.gridspan.core.trace.Limits;

/**
 * Holds a timeline's open calls to the limits. All who read events look for the call that is left
 * among the open ones, innermost first, so calls that overlap in masses would take quadratic time.
 */
public final class Nesting {
  private static final long SKIPS = 100_000_000;
  private static final long SKIPS_PER_CALL = 2000;
  private static final int REGION = 0;
  private static final int TIME = 1;

  private final Longs open = new Longs(2);
  private long skipsLeft = SKIPS;

  public void enter(int region, long time) throws Flaw {
    if (open.size() == Limits.DEPTH) {
      throw Flaw.tooMany("calls open at once on a timeline", Limits.DEPTH);
    }
    int row = open.push();
    open.set(row, REGION, region);
    open.set(row, TIME, time);
    skipsLeft += SKIPS_PER_CALL;
  }

  public void leave(int region, long entered) throws Flaw {
    int row = open.size() - 1;
    for (; open.get(row, TIME) != entered || open.get(row, REGION) != region; row--) {
      skipsLeft--;
    }
    open.remove(row);
    if (skipsLeft < 0) {
      throw new Flaw("thousands of calls overlap without nesting, which is over the limit");
    }
  }
}
