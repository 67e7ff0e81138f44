package io.gridspan.core.trace.spill;

import java.io.IOException;

/**
 * Pairs the nth start that has some key with the nth end that has it. Either may lack the other.
 */
public final class Pairs {
  private final Cursor start;
  private final Cursor end;
  private final int keyWords;
  private boolean moreStarts = true;
  private boolean moreEnds = true;
  private int order;

  /** The key is the first words of a record. */
  public Pairs(Records starts, Records ends, int keyWords) {
    this.start = starts.all();
    this.end = ends.all();
    this.keyWords = keyWords;
  }

  public boolean next() throws IOException {
    moreStarts = hasStart() ? start.next() : moreStarts;
    moreEnds = hasEnd() ? end.next() : moreEnds;
    order = !moreStarts ? 1 : !moreEnds ? -1 : start.compare(end, keyWords);
    return moreStarts || moreEnds;
  }

  public boolean hasStart() {
    return order <= 0;
  }

  public boolean hasEnd() {
    return order >= 0;
  }

  public Cursor start() {
    return start;
  }

  public Cursor end() {
    return end;
  }
}
