package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.text.Clock;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.Longs;
import io.gridspan.core.trace.text.Nesting;
import java.io.IOException;

/**
 * A thread's entries as events. The open calls wait in a heap: the first to end, innermost first.
 */
final class ThreadEvents implements Events {
  private static final int END = 0;
  private static final int NUMBER = 1;
  private static final int START = 2;
  private static final int REGION = 3;

  private final String file;
  private final Cursor cursor;
  private final Clock clock;
  private final Entry ahead = new Entry();
  private final Longs open = new Longs(4);
  private final Nesting nesting = new Nesting();
  private long aheadTime;
  private long calls;
  private Kind kind = Kind.OTHER;
  private long time;
  private long entered;
  private int region;

  ThreadEvents(String file, Cursor cursor, Clock clock) throws IOException {
    this.file = file;
    this.cursor = cursor;
    this.clock = clock;
    advance();
  }

  private void advance() throws IOException {
    aheadTime = ahead.next(cursor) ? ahead.startTick(clock) : Long.MAX_VALUE;
  }

  @Override
  public boolean next() throws IOException {
    try {
      return step();
    } catch (Flaw flaw) {
      throw BadTrace.atByte(file, Place.offset(ahead.place), flaw.problem());
    }
  }

  private boolean step() throws IOException {
    if (open.size() > 0 && open.get(0, END) <= aheadTime && open.get(0, END) != Long.MAX_VALUE) {
      leave();
      return true;
    }
    if (aheadTime == Long.MAX_VALUE) {
      return false;
    }
    time = aheadTime;
    kind = ahead.isCall() ? Kind.ENTER : Kind.OTHER;
    if (kind == Kind.ENTER) {
      enter();
    }
    advance();
    return true;
  }

  private void enter() throws IOException {
    region = ahead.region;
    nesting.enter(region, time);
    long end = ahead.endTick(clock);
    int row = open.push();
    for (; row > 0 && open.get((row - 1) / 2, END) >= end; row = (row - 1) / 2) {
      open.copy((row - 1) / 2, row);
    }
    open.set(row, END, end);
    open.set(row, NUMBER, calls++);
    open.set(row, START, time);
    open.set(row, REGION, region);
  }

  private void leave() throws Flaw {
    kind = Kind.LEAVE;
    time = open.get(0, END);
    entered = open.get(0, START);
    region = (int) open.get(0, REGION);
    nesting.leave(region, entered);
    int last = open.size() - 1;
    int row = 0;
    for (int child = 1; child < last; child = 2 * row + 1) {
      if (child + 1 < last && endsBefore(child + 1, child)) {
        child++;
      }
      if (endsBefore(last, child)) {
        break;
      }
      open.copy(child, row);
      row = child;
    }
    open.copy(last, row);
    open.pop();
  }

  private boolean endsBefore(int a, int b) {
    return open.get(a, END) == open.get(b, END)
        ? open.get(a, NUMBER) > open.get(b, NUMBER)
        : open.get(a, END) < open.get(b, END);
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public long time() {
    return time;
  }

  @Override
  public int region() {
    return region;
  }

  @Override
  public long entered() {
    return entered;
  }

  @Override
  public int peer() {
    return -1;
  }

  @Override
  public long bytes() {
    return 0;
  }

  @Override
  public long channel() {
    return 0;
  }

  @Override
  public void close() {}
}
