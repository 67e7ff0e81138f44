package io.gridspan.core.trace.spill;

import org.jspecify.annotations.Nullable;

/** Sorted records, which can be read any number of times until their {@link Spill} is closed. */
public final class Records {
  private final long[] words;
  private final @Nullable WordFile file;
  private final int width;
  private final long count;
  private final long[] groupEnds;

  Records(long[] words, @Nullable WordFile file, int width, long count, long[] groupEnds) {
    this.words = words;
    this.file = file;
    this.width = width;
    this.count = count;
    this.groupEnds = groupEnds;
  }

  public Cursor all() {
    return range(0, count, 1);
  }

  /** The records of a grouping sorter whose first word is this number. */
  public Cursor group(int number) {
    if (number >= groupEnds.length) {
      return range(0, 0, 1);
    }
    return range(number == 0 ? 0 : groupEnds[number - 1], groupEnds[number], groupEnds.length);
  }

  private Cursor range(long first, long end, int sharers) {
    return file == null
        ? new Cursor(words, width, first, end)
        : new Cursor(file, width, first, end, sharers);
  }
}
