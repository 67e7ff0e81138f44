package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Records;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Clock;
import io.gridspan.core.trace.text.Stamp;
import java.io.IOException;

/**
 * The index. A record's words are the container; the time; the line, with the record's turn among
 * those of that line and its kind; and four that depend on the kind.
 */
final class Entries {
  /** Has a region. */
  static final int ENTER = 0;

  /** Has the type with the region, and the time and line of its ENTER. */
  static final int LEAVE = 1;

  /** Has the container at the other end, the bytes and the channel, as a RECEIVE does. */
  static final int SEND = 2;

  static final int RECEIVE = 3;

  /** Has the type and the value that it now has. */
  static final int VARIABLE = 4;

  /** An event that a cut keeps if it is inside. */
  static final int POINT = 5;

  /** Its container is destroyed. */
  static final int END = 6;

  /** Anything else that has a time. */
  static final int OTHER = 7;

  private static final int ORDER = 3;
  private static final int KIND_BITS = 3;
  private static final int LINE_SHIFT = 20;

  private final Sorter sorter;
  private long lastLine;
  private int lastContainer;
  private int turn;

  Entries(Spill spill) {
    sorter = spill.groupingSorter(8);
  }

  /** Starts a record, to which the caller adds four words. */
  Sorter start(Container container, Stamp time, long line, int kind) throws IOException {
    turn = line == lastLine && container.number == lastContainer ? turn + 1 : 0;
    lastLine = line;
    lastContainer = container.number;
    container.hasEvents = true;
    sorter.put(container.number).put(time.seconds()).put(time.femtos());
    return sorter.put(line << LINE_SHIFT | (long) turn << KIND_BITS | kind);
  }

  void add(Container container, Stamp time, long line, int kind) throws IOException {
    start(container, time, line, kind).put(0).put(0).put(0).add(0);
  }

  Records sorted() throws IOException {
    return sorter.sorted();
  }

  static int kind(Cursor entry) {
    return entry.getInt(ORDER) & ((1 << KIND_BITS) - 1);
  }

  static long line(Cursor entry) {
    return entry.get(ORDER) >> LINE_SHIFT;
  }

  static long tick(Cursor entry, Clock clock) {
    return clock.ticks(entry.get(1), entry.get(2));
  }

  static int region(Cursor entry) {
    return entry.getInt(4);
  }

  static int type(Cursor entry) {
    return (int) (entry.get(4) >> 32);
  }

  static long entered(Cursor leave, Clock clock) {
    return clock.ticks(leave.get(5), leave.get(6));
  }

  static long enteringLine(Cursor leave) {
    return leave.get(7);
  }

  static int peer(Cursor message) {
    return message.getInt(4);
  }

  static long bytes(Cursor message) {
    return message.get(5);
  }

  static long channel(Cursor message) {
    return message.get(6);
  }

  static long valueBits(Cursor variable) {
    return variable.get(5);
  }
}
