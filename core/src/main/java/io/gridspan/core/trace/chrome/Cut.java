package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.TraceFile;
import io.gridspan.core.trace.chrome.Entry.Kind;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Clock;
import io.gridspan.core.trace.text.Stamp;
import io.gridspan.core.trace.text.Window;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Writes a part of a trace. Events inside it are copied in the order of the file. Those that are
 * moved to an edge come to share a time, so only their order says how they nest: calls open before
 * the copies, outermost first, and close after them, innermost first.
 */
final class Cut {
  private static final int OPENING = 0;
  private static final int CLOSING = 1;

  private final TraceFile file;
  private final Index index;
  private final Clock clock;
  private final Window window;
  private final Spill spill;

  /** Places. */
  private final Sorter copied;

  /** Place, edge, turn at that edge, whether an E is to be made of it, ts and dur. */
  private final Sorter moved;

  /** Edge, turn, and the offset and length of the new text in {@link #texts}. */
  private final Sorter rewritten;

  private @Nullable FileChannel texts;
  private long turn;
  private boolean anyWritten;

  Cut(TraceFile file, Index index, Window window, Spill spill) {
    this.file = file;
    this.index = index;
    this.clock = index.clock;
    this.window = window;
    this.spill = spill;
    this.copied = spill.sorter(1);
    this.moved = spill.sorter(8);
    this.rewritten = spill.sorter(4);
  }

  void select(BitSet threads) throws IOException {
    for (Cursor metadata = index.metadata.sorted().all(); metadata.next(); ) {
      copied.add(metadata.get(0));
    }
    index.ties.select(
        (thread, seconds, femtos) ->
            threads.get(thread) && window.contains(clock.ticks(seconds, femtos)),
        copied);
    Entry entry = new Entry();
    for (Cursor entries = index.entries.sorted().all(); entry.next(entries); ) {
      if (!threads.get(entry.thread)
          || !window.overlaps(entry.startTick(clock), entry.endTick(clock))) {
        continue;
      }
      if (entry.isCall()) {
        selectCall(entry);
      } else if (entry.kind == Kind.OTHER
          || (entry.kind == Kind.NEVER_ENTERED && window.isWhole())) {
        copied.add(entry.place);
      }
    }
  }

  private void selectCall(Entry call) throws IOException {
    boolean early = window.clip(call.start);
    boolean late = window.clip(call.end);
    turn++;
    if (early || (late && call.kind == Kind.COMPLETE)) {
      move(call.place, OPENING, false, call.start, call.end);
    } else {
      copied.add(call.place);
    }
    if (call.kind == Kind.PAIR && late) {
      move(call.endPlace, CLOSING, false, call.end, call.end);
    } else if (call.kind == Kind.PAIR) {
      copied.add(call.endPlace);
    } else if (call.kind == Kind.NEVER_LEFT && !window.reachesEnd()) {
      move(call.place, CLOSING, true, call.end, call.end);
    }
  }

  private void move(long place, int edge, boolean makeEnd, Stamp start, Stamp end)
      throws IOException {
    moved.put(place).put(edge).put(edge == OPENING ? turn : -turn).put(makeEnd ? 1 : 0);
    moved.put(start.seconds()).put(start.femtos());
    moved.put(end.seconds() - start.seconds()).add(end.femtos() - start.femtos());
  }

  void write(Document document, OutputStream out) throws IOException {
    rewriteMoved();
    try (Source source = new Source(file)) {
      source.copy(0, document.eventsStart, out);
      writeEdge(OPENING, out);
      for (Cursor places = copied.sorted().all(); places.next(); ) {
        separate(out);
        source.copyEvent(places.get(0), out);
      }
      writeEdge(CLOSING, out);
      out.write('\n');
      if (document.eventsEnd < 0) {
        out.write(new byte[] {']', '\n'});
      } else {
        source.copyRest(document.eventsEnd, out);
      }
    }
  }

  private void rewriteMoved() throws IOException {
    Cursor move = moved.sorted().all();
    if (!move.next()) {
      return;
    }
    texts = spill.file();
    OutputStream out = Channels.newOutputStream(texts);
    Stamp ts = new Stamp();
    Stamp dur = new Stamp();
    byte[] event = {};
    long place = -1;
    try (Source source = new Source(file)) {
      do {
        if (move.get(0) != place) {
          place = move.get(0);
          ByteArrayOutputStream text = new ByteArrayOutputStream(Place.length(place));
          source.copyEvent(place, text);
          event = text.toByteArray();
        }
        ts.set(move.get(4), move.get(5));
        dur.set(move.get(6), move.get(7));
        long start = texts.position();
        if (move.get(3) == 1) {
          Retimer.close(event, ts, out);
        } else {
          Retimer.retime(event, ts, dur, out);
        }
        rewritten.put(move.get(1)).put(move.get(2)).put(start).add(texts.position() - start);
      } while (move.next());
    }
  }

  private void writeEdge(int edge, OutputStream out) throws IOException {
    for (Cursor event = rewritten.sorted().all(); texts != null && event.next(); ) {
      if (event.get(0) == edge) {
        ByteBuffer text = ByteBuffer.allocate(event.getInt(3));
        while (text.hasRemaining()) {
          if (texts.read(text, event.get(2) + text.position()) < 0) {
            throw new EOFException("a scratch file has lost its end");
          }
        }
        separate(out);
        out.write(text.array());
      }
    }
  }

  private void separate(OutputStream out) throws IOException {
    if (anyWritten) {
      out.write(',');
    }
    out.write('\n');
    anyWritten = true;
  }
}
