package io.gridspan.core.trace.index;

import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.PriorityQueue;

/**
 * Takes the events timeline by timeline, and puts them in order of time, to fill in the marks and
 * the ends. They wait in files, so that a trace need not have all its timelines open at once.
 */
final class Merger implements Closeable {
  private static final int TIME = 0;

  /** The row of the call that starts, or OTHER, or FIRST_END less the row of a waiting end. */
  private static final int SUBJECT = 1;

  private static final long OTHER = -1;
  private static final long FIRST_END = -2;

  private static final int PARTIES = 0;
  private static final int CHANNEL = 1;
  private static final int BYTES = 2;
  private static final int IS_SEND = 3;

  private static final int EVENTS_PER_REPORT = 1 << 16;

  private final Path folder;
  private final Tables tables;
  private final long[] firstEvent;
  private final LongFile events;
  private final LongFile ends;
  private long eventCount;
  private long endCount;

  Merger(Path folder, Tables tables, long[] firstEvent, long ends) throws IOException {
    this.folder = folder;
    this.tables = tables;
    this.firstEvent = firstEvent;
    events = LongFile.create(folder.resolve("events.new"), firstEvent[firstEvent.length - 1], 2);
    this.ends = LongFile.create(folder.resolve("ends.new"), ends, IS_SEND + 1);
  }

  void addStart(long time, long call) {
    events.set(eventCount, TIME, time);
    events.set(eventCount++, SUBJECT, call);
  }

  void addOther(long time) {
    addStart(time, OTHER);
  }

  void addEnd(Events end, int sender, int receiver) {
    ends.set(endCount, PARTIES, LongFile.pair(sender, receiver));
    ends.set(endCount, CHANNEL, end.channel());
    ends.set(endCount, BYTES, end.bytes());
    ends.set(endCount, IS_SEND, end.kind() == Events.Kind.SEND ? 1 : 0);
    addStart(end.time(), FIRST_END - endCount++);
  }

  /** Events of the same time go in the order of their timelines. */
  void merge(long[] nextMark, Progress progress) throws IOException {
    PriorityQueue<Reader> readers = new PriorityQueue<>();
    for (int timeline = 0; timeline + 1 < firstEvent.length; timeline++) {
      Reader reader = new Reader(timeline);
      if (reader.next()) {
        readers.add(reader);
      }
    }
    Pairing pairing = new Pairing(tables.ends());
    for (long position = 0; !readers.isEmpty(); position++) {
      Reader reader = readers.remove();
      long subject = events.get(reader.row, SUBJECT);
      if (subject >= 0) {
        long mark = nextMark[tables.calls().low(subject, Tables.CALL_OWNER)]++;
        tables.marks().set(mark, Tables.MARK_POSITION, position);
        tables.marks().set(mark, Tables.MARK_CALL, subject);
      } else if (subject != OTHER) {
        long end = FIRST_END - subject;
        pairing.add(
            new Pairing.Channel(ends.get(end, PARTIES), ends.get(end, CHANNEL)),
            reader.time,
            LongFile.pair(reader.timeline, ends.low(end, IS_SEND)),
            ends.get(end, BYTES));
      }
      if (reader.next()) {
        readers.add(reader);
      }
      if (position % EVENTS_PER_REPORT == 0) {
        progress.reached((double) position / eventCount);
      }
    }
  }

  @Override
  public void close() throws IOException {
    LongFile.discard(folder.resolve("events.new"));
    LongFile.discard(folder.resolve("ends.new"));
  }

  private final class Reader implements Comparable<Reader> {
    final int timeline;
    long row;
    long time;

    Reader(int timeline) {
      this.timeline = timeline;
      row = firstEvent[timeline] - 1;
    }

    boolean next() {
      if (++row == firstEvent[timeline + 1]) {
        return false;
      }
      time = events.get(row, TIME);
      return true;
    }

    @Override
    public int compareTo(Reader other) {
      return time == other.time
          ? Integer.compare(timeline, other.timeline)
          : Long.compare(time, other.time);
    }
  }
}
