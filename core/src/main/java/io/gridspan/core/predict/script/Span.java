package io.gridspan.core.predict.script;

import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Sorter;
import java.io.IOException;

/**
 * The life of one send, receive or collective at one rank.
 *
 * @param since when the rank began to wait for its end
 */
record Span(Moment start, long since, Moment end) {
  static final int WORDS = 5;

  /** Of one that the rank does not wait for. */
  static Span instant(Moment start) {
    return new Span(start, start.time(), start);
  }

  static Span read(Cursor record, int first) {
    return new Span(
        new Moment(record.get(first), record.get(first + 1)),
        record.get(first + 2),
        new Moment(record.get(first + 3), record.get(first + 4)));
  }

  /** Records that agree up to here are sorted by their start. */
  Sorter write(Sorter out) throws IOException {
    // Two threads may have used one request's number in turn.
    long started = Math.min(start.time(), end.time());
    return out.put(started).put(start.order()).put(since).put(end.time()).put(end.order());
  }
}
