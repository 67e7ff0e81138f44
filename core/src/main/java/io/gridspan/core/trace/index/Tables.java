package io.gridspan.core.trace.index;

import java.io.IOException;
import java.nio.file.Path;

/**
 * The large files of an index. Times are in ticks.
 *
 * @param calls by timeline, then lane, then time. A lane holds calls that do not overlap
 * @param marks the calls' starts, by region and then time
 * @param ends the sends and receives, by time
 */
record Tables(LongFile calls, LongFile marks, LongFile ends) {
  static final int CALL_START = 0;
  static final int CALL_END = 1;

  /** The timeline in the high half, and the region in the low one. */
  static final int CALL_OWNER = 2;

  /** How many events of the whole trace come before the call's start. */
  static final int MARK_POSITION = 0;

  static final int MARK_CALL = 1;

  static final int END_TIME = 0;

  /** The timeline in the high half, and in the low one 1 for a send and 0 for a receive. */
  static final int END_OWNER = 1;

  static final int END_BYTES = 2;

  /** The row of the message's other end; negative if it has none. */
  static final int END_PARTNER = 3;

  static Tables create(Path folder, long calls, long ends) throws IOException {
    return new Tables(
        LongFile.create(folder.resolve("calls"), calls, CALL_OWNER + 1),
        LongFile.create(folder.resolve("marks"), calls, MARK_CALL + 1),
        LongFile.create(folder.resolve("ends"), ends, END_PARTNER + 1));
  }

  static Tables open(Path folder) throws IOException {
    return new Tables(
        LongFile.open(folder.resolve("calls"), CALL_OWNER + 1),
        LongFile.open(folder.resolve("marks"), MARK_CALL + 1),
        LongFile.open(folder.resolve("ends"), END_PARTNER + 1));
  }

  void force() {
    calls.force();
    marks.force();
    ends.force();
  }
}
