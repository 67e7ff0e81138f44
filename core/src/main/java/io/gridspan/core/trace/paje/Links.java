package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Pairs;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Stamp;
import io.gridspan.core.trace.text.Warnings;
import java.io.IOException;
import java.util.List;

/**
 * Matches the starts and ends of links by container, type and key. It sorts 128 bits that stand for
 * those, since any number of links may be under way at a line.
 */
final class Links {
  static final int LINE = 2;
  static final int CONTAINER = 3;
  static final int SECONDS = 4;
  static final int FEMTOS = 5;

  private static final int BYTES = 6;

  private final Sorter starts;
  private final Sorter ends;
  private final Warnings warnings;
  private final Stamp number = new Stamp();

  Links(Spill spill, Warnings warnings) {
    this.starts = spill.sorter(BYTES + 1);
    this.ends = spill.sorter(BYTES + 1);
    this.warnings = warnings;
  }

  void add(Statement half, Container holder, Type type, Container endpoint, Stamp time)
      throws IOException {
    boolean isStart = half.layout.verb == Verb.START_LINK;
    long scope = (long) holder.number << 32 | type.number;
    Sorter halves = isStart ? starts : ends;
    halves.put(half.fingerprint(Field.KEY, scope)).put(half.fingerprint(Field.KEY, ~scope));
    halves.put(half.line.number).put(endpoint.number).put(time.seconds()).put(time.femtos());
    halves.add(isStart && half.has(Field.SIZE) ? size(half) : 0);
  }

  /** SimGrid writes NA or -1 where it does not know. */
  private long size(Statement start) {
    if (start.parse(Field.SIZE, number)) {
      return Math.max(0, number.seconds());
    }
    String size = start.raw(Field.SIZE);
    if (!size.isBlank() && !size.equalsIgnoreCase("NA")) {
      warnings.count(
          "Links whose Size is no number below 1e15, and counts as 0", start.line.number);
    }
    return 0;
  }

  Pairs pairs() throws IOException {
    return new Pairs(starts.sorted(), ends.sorted(), LINE);
  }

  /** Links may overtake each other, so each is a channel of its own. */
  void addTo(Entries entries, List<Container> containers) throws IOException {
    long channel = 0;
    for (Pairs link = pairs(); link.next(); ) {
      Cursor start = link.start();
      Cursor end = link.end();
      if (link.hasStart() && link.hasEnd()) {
        Sorter send = entry(entries, containers, start, Entries.SEND);
        send.put(end.get(CONTAINER)).put(start.get(BYTES)).put(channel).add(0);
        Sorter receive = entry(entries, containers, end, Entries.RECEIVE);
        receive.put(start.get(CONTAINER)).put(start.get(BYTES)).put(channel).add(0);
        channel++;
      } else {
        Cursor half = link.hasStart() ? start : end;
        entry(entries, containers, half, Entries.OTHER).put(0).put(0).put(0).add(0);
        warnings.count("Links that lack a start or an end, which do not count", half.get(LINE));
      }
    }
  }

  private Sorter entry(Entries entries, List<Container> containers, Cursor half, int kind)
      throws IOException {
    number.set(half.get(SECONDS), half.get(FEMTOS));
    return entries.start(containers.get(half.getInt(CONTAINER)), number, half.get(LINE), kind);
  }
}
