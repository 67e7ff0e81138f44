package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Records;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Longs;
import java.io.IOException;

/**
 * The events that belong together by an id: flows (s, t, f), and asynchronous calls of the old kind
 * (S, T, p, F) and the nestable kind (b, e). A cut keeps all the parts of one, or none.
 */
final class Ties {
  static final String PHASES = "stfSTpFbe";

  private static final int KEY = 0;
  private static final int SECONDS = 1;
  private static final int FEMTOS = 2;
  private static final int PLACE = 3;
  private static final int THREAD = 4;
  private static final int PHASE = 5;
  private static final int NAME = 6;

  private static final int OPEN_NAME = 0;
  private static final int OPEN_PLACE = 1;
  private static final int OUTSIDE = -1;

  /** How many open calls an e looks through for one of its name. */
  private static final int SEARCHED = 256;

  private final Sorter chained;
  private final Sorter nested;

  /** Says whether a cut holds this moment. */
  @FunctionalInterface
  interface Inside {
    boolean test(int thread, long seconds, long femtos);

    private boolean holds(Cursor part) {
      return test(part.getInt(THREAD), part.get(SECONDS), part.get(FEMTOS));
    }
  }

  Ties(Spill spill) {
    chained = spill.sorter(NAME + 1);
    nested = spill.sorter(NAME + 1);
  }

  void add(Event event, Entry entry) throws IOException {
    char phase = event.letter();
    boolean nests = phase == 'b' || phase == 'e';
    long name = event.name.fingerprint(0);
    long key = nests ? 0 : name + ("stf".indexOf(phase) < 0 ? 1 : 0);
    key = event.id.fingerprint(event.scope.fingerprint(event.category.fingerprint(key)));
    if (event.localId.present) {
      key = event.localId.fingerprint(event.pid.fingerprint(key));
    }
    Sorter parts = nests ? nested : chained;
    parts.put(key).put(entry.start.seconds()).put(entry.start.femtos()).put(entry.place);
    parts.put(entry.thread).put(phase).add(name);
  }

  /** Adds the places of the events that stay. */
  void select(Inside inside, Sorter kept) throws IOException {
    selectChains(inside, kept);
    selectNested(inside, kept);
  }

  /** An id may be used again, and clocks that differ may put an end before its start. */
  private void selectChains(Inside inside, Sorter kept) throws IOException {
    Records parts = chained.sorted();
    Cursor ahead = parts.all();
    Cursor behind = parts.all();
    for (boolean more = ahead.next(); more; ) {
      long key = ahead.get(KEY);
      long count = 0;
      boolean whole = true;
      boolean started = false;
      boolean ended = false;
      for (; more && ahead.get(KEY) == key; more = ahead.next()) {
        boolean starts = Character.toLowerCase(ahead.getInt(PHASE)) == 's';
        boolean ends = Character.toLowerCase(ahead.getInt(PHASE)) == 'f';
        if (started && (starts || (ended && ends))) {
          break;
        }
        started |= starts;
        ended |= ends;
        whole &= inside.holds(ahead);
        count++;
      }
      for (; count > 0 && behind.next(); count--) {
        if (whole) {
          kept.add(behind.get(PLACE));
        }
      }
    }
  }

  private void selectNested(Inside inside, Sorter kept) throws IOException {
    Longs open = new Longs(2);
    long key = 0;
    for (Cursor part = nested.sorted().all(); part.next(); ) {
      if (part.get(KEY) != key || open.size() == Limits.DEPTH) {
        keepUnended(open, kept);
        key = part.get(KEY);
      }
      long place = inside.holds(part) ? part.get(PLACE) : OUTSIDE;
      if (part.get(PHASE) == 'b') {
        int row = open.push();
        open.set(row, OPEN_NAME, part.get(NAME));
        open.set(row, OPEN_PLACE, place);
      } else if (open.size() > 0) {
        int row = innermost(open, part.get(NAME));
        if (place != OUTSIDE && open.get(row, OPEN_PLACE) != OUTSIDE) {
          kept.add(open.get(row, OPEN_PLACE));
          kept.add(place);
        }
        open.remove(row);
      } else if (place != OUTSIDE) {
        kept.add(place);
      }
    }
    keepUnended(open, kept);
  }

  /** The innermost of this name, or else of any. */
  private static int innermost(Longs open, long name) {
    for (int row = open.size() - 1; row >= Math.max(0, open.size() - SEARCHED); row--) {
      if (open.get(row, OPEN_NAME) == name) {
        return row;
      }
    }
    return open.size() - 1;
  }

  private static void keepUnended(Longs open, Sorter kept) throws IOException {
    for (; open.size() > 0; open.pop()) {
      long place = open.get(open.size() - 1, OPEN_PLACE);
      if (place != OUTSIDE) {
        kept.add(place);
      }
    }
  }
}
