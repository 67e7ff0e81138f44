package io.gridspan.core.trace.index;

import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Ranks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** Lists one region's machine-wide events. They are found anew each time, so any K can be asked. */
final class MachineEvents {
  private final Tables tables;
  private final Definitions definitions;
  private final int region;
  private final long firstMark;
  private final long endMark;
  private final Grouping grouping;

  MachineEvents(Head head, Tables tables, int region, int k) {
    this.tables = tables;
    this.region = region;
    definitions = head.definitions();
    firstMark = head.layout().firstMark()[region];
    endMark = head.layout().firstMark()[region + 1];
    grouping = new Grouping(k, head.summary().locations(), definitions.timelines().size());
  }

  MachineEvent.Page page(long offset, int limit) {
    List<Members> wanted = new ArrayList<>();
    for (long mark = firstMark; mark < endMark; mark++) {
      long place = add(mark) - offset;
      if (place >= 0 && place < limit) {
        if (place == wanted.size()) {
          wanted.add(new Members(offset + place));
        }
        wanted.get((int) place).add(call(mark));
      }
    }
    return new MachineEvent.Page(wanted.stream().map(Members::event).toList(), grouping.count());
  }

  /** Holds an event only until it can grow no more. */
  Iterator<MachineEvent> all() {
    return new Iterator<>() {
      private final TreeMap<Long, Members> open = new TreeMap<>();
      private long mark = firstMark;

      @Override
      public boolean hasNext() {
        return mark < endMark || !open.isEmpty();
      }

      @Override
      public MachineEvent next() {
        while (mark < endMark
            && (open.isEmpty()
                || grouping.mayGrow(
                    open.firstKey(), tables.marks().get(mark, Tables.MARK_POSITION)))) {
          open.computeIfAbsent(add(mark), Members::new).add(call(mark));
          mark++;
        }
        return Objects.requireNonNull(open.remove(open.firstKey())).event();
      }
    };
  }

  private long add(long mark) {
    int timeline = tables.calls().high(call(mark), Tables.CALL_OWNER);
    return grouping.add(timeline, tables.marks().get(mark, Tables.MARK_POSITION));
  }

  private long call(long mark) {
    return tables.marks().get(mark, Tables.MARK_CALL);
  }

  private final class Members {
    private final long number;
    private final BitSet ranks = new BitSet();
    private long start = Long.MAX_VALUE;
    private long end;
    private int calls;

    Members(long number) {
      this.number = number;
    }

    void add(long call) {
      calls++;
      start = Math.min(start, tables.calls().get(call, Tables.CALL_START));
      end = Math.max(end, tables.calls().get(call, Tables.CALL_END));
      int rank = definitions.timelines().get(tables.calls().high(call, Tables.CALL_OWNER)).rank();
      if (rank >= 0) {
        ranks.set(rank);
      }
    }

    MachineEvent event() {
      return new MachineEvent(
          region,
          number,
          definitions.seconds((double) start),
          definitions.seconds((double) end),
          calls,
          ranks.isEmpty() ? null : Ranks.of(ranks));
    }
  }
}
