package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import java.io.IOException;
import java.util.Arrays;

/** One location's events in a cut. Their times are corrected, so the cut needs no clock offsets. */
final class CutOutput {
  private final ChunkWriter out;
  private final boolean bigEndian;
  private final long origin;
  private long first = Long.MAX_VALUE;
  private long last;

  /** Times are given from the first event on, which is written as {@code origin}. */
  CutOutput(ChunkWriter out, boolean bigEndian, long origin) {
    this.out = out;
    this.bigEndian = bigEndian;
    this.origin = origin;
  }

  /** The event's record; one that lasts is ended by {@code limit}. */
  void copy(LocationEvents event, long limit) throws IOException {
    ChunkReader record = event.record();
    if (record.isBigEndian() != bigEndian) {
      throw record.bad("an archive whose files differ in byte order cannot be cut");
    }
    if (record.type() == EventType.BUFFER_FLUSH) {
      long lasts = Math.max(0, Math.min(flushTicks(event), limit - event.time()));
      long start = written(event.time());
      out.event(start, record.type(), out.fields().fixed(start + lasts, 8));
    } else {
      record.copyEventTo(out, written(event.time()));
    }
  }

  void event(long time, byte[] record) throws IOException {
    out.event(written(time), record, 0, record.length);
  }

  /** A record of this type that leaves a region or calling context. */
  byte[] leave(int type, int id) {
    Encoder fields = out.fields().u32(id);
    Encoder record = new Encoder(bigEndian);
    if (EventType.isBare(type)) {
      record.u8(type).raw(fields);
    } else {
      record.record(type, fields);
    }
    return Arrays.copyOf(record.array(), record.size());
  }

  long firstWritten() {
    return first;
  }

  long lastWritten() {
    return last;
  }

  private long written(long time) {
    first = Math.min(first, origin + time);
    last = origin + time;
    return last;
  }

  private static long flushTicks(LocationEvents event) throws BadTrace {
    ChunkReader record = event.record();
    try {
      return Math.subtractExact(
          event.offsets().correct(record.fields().fixed(8)),
          event.offsets().correct(record.time()));
    } catch (ArithmeticException e) {
      throw record.bad("a buffer flush lasts over 2^63 ticks");
    }
  }
}
