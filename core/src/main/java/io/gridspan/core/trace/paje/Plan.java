package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Pairs;
import io.gridspan.core.trace.spill.Records;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Window;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** What a cut does at which line, in the order of the file: a line, an action and its operand. */
final class Plan {
  static final int LINE = 0;
  static final int ACTION = 1;
  static final int OPERAND = 2;

  /** Ends a state at the cut's end. The operand is the container with the type. */
  static final int POP = 0;

  static final int KEEP = 1;

  /** The line is a variable's last before the cut. The operand is the bits of its value then. */
  static final int CARRY = 2;

  final Window window;
  final Records steps;
  final boolean isEverything;
  boolean pops;
  boolean carries;

  private final Index index;
  private final Sorter sorter;
  private final BitSet selected = new BitSet();

  Plan(Index index, Selection selection, Spill spill) throws IOException {
    this.index = index;
    this.window = index.clock.window(selection);
    this.sorter = spill.sorter(3);
    this.isEverything = window.isWhole() && selection.ranks() == null;
    for (int timeline = 0; timeline < index.timelines.list.size(); timeline++) {
      if (selection.includes(index.timelines.list.get(timeline))) {
        selected.set(index.timelines.containerOf[timeline]);
        planContainer(index.timelines.containerOf[timeline]);
      }
    }
    for (Pairs link = index.links.pairs(); link.next(); ) {
      if (link.hasStart() && link.hasEnd() && holds(link.start()) && holds(link.end())) {
        keep(link.start().get(Links.LINE));
        keep(link.end().get(Links.LINE));
      }
    }
    steps = sorter.sorted();
  }

  private boolean holds(Cursor half) {
    return selected.get(half.getInt(Links.CONTAINER))
        && window.contains(index.clock.ticks(half.get(Links.SECONDS), half.get(Links.FEMTOS)));
  }

  private void planContainer(int container) throws IOException {
    Map<Integer, long[]> variables = new HashMap<>();
    for (Cursor entry = index.entries.group(container); entry.next(); ) {
      int kind = Entries.kind(entry);
      long tick = Entries.tick(entry, index.clock);
      if (kind == Entries.LEAVE) {
        planState(container, entry, tick);
      } else if (window.contains(tick)) {
        if (kind == Entries.POINT || kind == Entries.VARIABLE) {
          keep(Entries.line(entry));
        }
      } else if (kind == Entries.VARIABLE && tick < window.first()) {
        long[] last = variables.computeIfAbsent(Entries.type(entry), type -> new long[2]);
        last[0] = Entries.line(entry);
        last[1] = Entries.valueBits(entry);
      } else if (kind == Entries.END && tick < window.first()) {
        variables.clear();
      }
    }
    if (window.contains(window.first())) {
      for (long[] last : variables.values()) {
        sorter.put(last[0]).put(CARRY).add(last[1]);
        carries = true;
      }
    }
  }

  private void planState(int container, Cursor leave, long tick) throws IOException {
    if (!window.overlaps(Entries.entered(leave, index.clock), tick)) {
      return;
    }
    keep(Entries.enteringLine(leave));
    long line = Entries.line(leave);
    if (tick > window.last() || line == index.afterLastLine) {
      sorter.put(line).put(POP).add((long) container << 32 | Entries.type(leave));
      pops = true;
    } else {
      keep(line);
    }
  }

  private void keep(long line) throws IOException {
    sorter.put(line).put(KEEP).add(0);
  }
}
