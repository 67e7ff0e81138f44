package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.chrome.Entry.Kind;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Clock;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.Longs;
import io.gridspan.core.trace.text.NameBudget;
import io.gridspan.core.trace.text.Names;
import io.gridspan.core.trace.text.Warnings;
import java.io.IOException;

/** Takes events in the order of the file, and makes each thread's {@link Entry} list of them. */
final class Index {
  private static final String OTHER_PHASES = "iICnPNODVvRc()=";

  // The words of a B or an E, whose region is -1.
  private static final int THREAD = 0;
  private static final int SECONDS = 1;
  private static final int FEMTOS = 2;
  private static final int PLACE = 3;
  private static final int REGION = 4;
  private static final int WIDTH = 5;

  final Clock clock = new Clock();
  final Threads threads;
  final Names regions;
  final Sorter entries;
  final Ties ties;

  /** The places of the metadata events. */
  final Sorter metadata;

  private final Warnings warnings;
  private final Sorter halves;
  private final Entry entry = new Entry();

  Index(Spill spill, Warnings warnings) {
    NameBudget budget = new NameBudget();
    this.warnings = warnings;
    this.threads = new Threads(budget);
    this.regions = new Names("names of calls", Limits.REGIONS, budget);
    this.entries = spill.groupingSorter(Entry.WIDTH);
    this.ties = new Ties(spill);
    this.metadata = spill.sorter(1);
    this.halves = spill.sorter(WIDTH);
  }

  void add(Event event) throws IOException {
    char phase = event.letter();
    if (phase == 'M') {
      threads.describe(event);
      metadata.add(event.place);
      return;
    }
    if (!event.ts.present) {
      warnings.count("Events without \"ts\", which were skipped", Place.offset(event.place));
      return;
    }
    event.ts.toTime("ts", entry.start);
    clock.see(entry.start);
    entry.thread = threads.of(event);
    entry.place = event.place;
    if (phase == 'B' || phase == 'E') {
      int region = phase == 'B' ? region(event) : -1;
      halves.put(entry.thread).put(entry.start.seconds()).put(entry.start.femtos());
      halves.put(event.place).add(region);
    } else if (phase == 'X') {
      addComplete(event);
    } else if (Ties.PHASES.indexOf(phase) >= 0) {
      ties.add(event, entry);
      addPoint(Kind.TIED);
    } else {
      if (OTHER_PHASES.indexOf(phase) < 0) {
        warnings.count("Events of an unknown phase, which are no calls", Place.offset(event.place));
      }
      addPoint(Kind.OTHER);
    }
  }

  private int region(Event event) throws IOException {
    return regions.number(0, event.name.chars, 0, event.name.length);
  }

  private void addComplete(Event event) throws IOException {
    if (event.dur.present) {
      event.dur.toTime("dur", entry.end);
    }
    if (!event.dur.present || entry.end.seconds() < 0) {
      warnings.count(
          "X events whose \"dur\" is missing or negative, which do not count as calls",
          Place.offset(event.place));
      addPoint(Kind.OTHER);
      return;
    }
    entry.end.add(entry.start);
    if (!entry.end.isInRange()) {
      throw new Flaw("an event's ts and dur add up to 1e21 microseconds or more");
    }
    clock.see(entry.end);
    entry.kind = Kind.COMPLETE;
    entry.region = region(event);
    entry.addTo(entries);
  }

  private void addPoint(Kind kind) throws IOException {
    entry.kind = kind;
    entry.region = 0;
    entry.end.set(entry.start);
    entry.addTo(entries);
  }

  /** Gives each E to the innermost B that is open at its time. */
  void pairHalves(String file) throws IOException {
    Longs open = new Longs(WIDTH);
    for (Cursor half = halves.sorted().all(); half.next(); ) {
      if (open.size() > 0 && open.get(0, THREAD) != half.get(THREAD)) {
        abandon(open);
      }
      if (half.get(REGION) >= 0) {
        if (open.size() == Limits.DEPTH) {
          throw tooDeep(file, half.get(PLACE));
        }
        int row = open.push();
        for (int word = 0; word < WIDTH; word++) {
          open.set(row, word, half.get(word));
        }
      } else if (open.size() > 0) {
        entry.end.set(half.get(SECONDS), half.get(FEMTOS));
        entry.endPlace = half.get(PLACE);
        addInnermost(open, Kind.PAIR);
      } else {
        entry.thread = half.getInt(THREAD);
        entry.start.set(half.get(SECONDS), half.get(FEMTOS));
        entry.place = half.get(PLACE);
        addPoint(Kind.NEVER_ENTERED);
        warnings.count("E events without a B, which do not count", Place.offset(entry.place));
      }
    }
    abandon(open);
  }

  private static BadTrace tooDeep(String file, long place) {
    return BadTrace.atByte(
        file,
        Place.offset(place),
        "more than " + Limits.DEPTH + " calls are open at once on a thread, which is the limit");
  }

  private void abandon(Longs open) throws IOException {
    entry.end.set(0, 0);
    while (open.size() > 0) {
      addInnermost(open, Kind.NEVER_LEFT);
      warnings.count("B events without an E, which do not count", Place.offset(entry.place));
    }
  }

  private void addInnermost(Longs open, Kind kind) throws IOException {
    int row = open.size() - 1;
    entry.kind = kind;
    entry.thread = (int) open.get(row, THREAD);
    entry.start.set(open.get(row, SECONDS), open.get(row, FEMTOS));
    entry.place = open.get(row, PLACE);
    entry.region = (int) open.get(row, REGION);
    entry.addTo(entries);
    open.pop();
  }
}
