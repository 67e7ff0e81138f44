package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.text.Clock;
import io.gridspan.core.trace.text.Stamp;
import java.io.IOException;

/**
 * A record of the index: a call, or an event that takes no time. Its words are the thread, the
 * start, the end with its bits flipped so that outer calls come first, the event's place, the kind
 * with the region, and the place of an E.
 */
final class Entry {
  static final int WIDTH = 8;

  private static final Kind[] KINDS = Kind.values();

  enum Kind {
    /** An X. */
    COMPLETE,
    /** A B with its E. */
    PAIR,
    /** A B without one. */
    NEVER_LEFT,
    /** An E without a B. */
    NEVER_ENTERED,
    /** A part of a flow or an asynchronous call, which {@link Ties} knows more of. */
    TIED,
    OTHER
  }

  final Stamp start = new Stamp();
  final Stamp end = new Stamp();
  int thread;
  Kind kind = Kind.OTHER;
  int region;
  long place;
  long endPlace;

  void addTo(Sorter index) throws IOException {
    index.put(thread).put(start.seconds()).put(start.femtos());
    index.put(kind == Kind.NEVER_LEFT ? ~Long.MAX_VALUE : ~end.seconds()).put(~end.femtos());
    index.put(place).put((long) ordinal(kind) << 32 | region).add(endPlace);
  }

  @SuppressWarnings("EnumOrdinal") // The records do not outlive the process.
  private static int ordinal(Kind kind) {
    return kind.ordinal();
  }

  /** Becomes the cursor's next record, if there is one. */
  boolean next(Cursor cursor) throws IOException {
    if (!cursor.next()) {
      return false;
    }
    thread = cursor.getInt(0);
    start.set(cursor.get(1), cursor.get(2));
    end.set(~cursor.get(3), ~cursor.get(4));
    place = cursor.get(5);
    kind = KINDS[(int) (cursor.get(6) >> 32)];
    region = cursor.getInt(6);
    endPlace = cursor.get(7);
    return true;
  }

  boolean isCall() {
    return kind == Kind.COMPLETE || kind == Kind.PAIR || kind == Kind.NEVER_LEFT;
  }

  long startTick(Clock clock) {
    return clock.ticks(start.seconds(), start.femtos());
  }

  long endTick(Clock clock) {
    return kind == Kind.NEVER_LEFT ? Long.MAX_VALUE : clock.ticks(end.seconds(), end.femtos());
  }
}
