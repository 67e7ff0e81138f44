package io.gridspan.gateway.archive;

import java.io.IOException;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A cursor over one rank's sound records, each with its thread and its time in the trace. */
final class TimedRecords {
  /** A delay fades by this share of the time that passes, so no duration changes by more. */
  private static final int FADING = 64;

  final RankStream stream;
  final RecordReader record;

  private final LongUnaryOperator alignment;
  private long[] latest = new long[1];
  private int thread;
  private long index = -1;
  private long aligned;
  private long delay;
  private long delayedAt;

  TimedRecords(Recorded recorded, RankStream stream, int bufferBytes) {
    this.stream = stream;
    record = recorded.read(stream, bufferBytes);
    alignment = recorded.alignment(stream);
  }

  boolean next() throws IOException {
    if (index + 1 >= stream.records || !record.next()) {
      return false;
    }
    index++;
    if (record.kind() == RecordKind.THREAD) {
      thread = (int) record.field(0);
      latest = thread < latest.length ? latest : Arrays.copyOf(latest, thread + 1);
    } else if (record.kind().form == RecordKind.Form.EVENT) {
      aligned = alignment.applyAsLong(record.time() - stream.leadNs);
      latest[thread] = Math.max(latest[thread], delayed(aligned));
    }
    return true;
  }

  /** The record's place in its stream. */
  long index() {
    return index;
  }

  int thread() {
    return thread;
  }

  /** It never falls within a thread. */
  long time() {
    return latest[thread];
  }

  /** Moves this event to a later time, and those after it by less and less. */
  void delayTo(long time) {
    delay = time - aligned;
    delayedAt = aligned;
    latest[thread] = time;
  }

  /** The communicator of a send or receive, if that is a message between two recorded ranks. */
  Communicators.@Nullable Side messageSide() {
    boolean isMessage =
        record.kind().isSend()
            ? stream.withdrawn.isEmpty() || !stream.withdrawn.contains(record.field(4))
            : record.kind() == RecordKind.RECEIVE;
    Communicators.Side side = isMessage ? stream.comms.get(record.field(0)) : null;
    return side != null && side.worldRank(record.field(1)) != Communicators.NOBODY ? side : null;
  }

  long lastTime() {
    return Arrays.stream(latest).max().orElse(0);
  }

  /** When the rank ended, if its keeper has said so. */
  long endTime() {
    return Math.max(
        lastTime(), stream.endedAt.stream().map(alignment).map(this::delayed).findAny().orElse(0));
  }

  private long delayed(long time) {
    return time + Math.max(0, delay - Math.max(0, time - delayedAt) / FADING);
  }
}
