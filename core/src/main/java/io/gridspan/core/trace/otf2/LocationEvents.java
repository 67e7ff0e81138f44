package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Limits;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One location's records as events. */
final class LocationEvents implements Events {
  /** How many open calls the leaves may search past, so that no file takes quadratic time. */
  private static final long SEARCHES = 100_000_000;

  private static final long SEARCHES_PER_EVENT = 1000;

  private final Archive archive;
  private final int timeline;
  private final LocalDefinitions local;
  private final @Nullable ChunkReader records;
  private final CallStack open = new CallStack();
  private Kind kind = Kind.OTHER;
  private long time;
  private int region;
  private long entered;
  private int depth;
  private long searches;
  private int peerInComm;
  private int comm;
  private int tag;
  private long bytes;
  private long request;

  LocationEvents(Archive archive, int timeline) throws IOException {
    this.archive = archive;
    this.timeline = timeline;
    local = archive.localDefinitions(timeline);
    records = archive.records(timeline);
  }

  @Override
  public boolean next() throws IOException {
    ChunkReader record = records;
    if (record == null || !record.next()) {
      return false;
    }
    long corrected = Archive.correctedTime(record, local.offsets);
    if (corrected > archive.origin && corrected - archive.origin < 0) {
      throw record.bad("the trace is longer than 2^63 ticks");
    }
    // Two measurements of an offset may disagree by more than the time between them.
    time = Math.max(time, corrected < archive.origin ? 0 : corrected - archive.origin);
    switch (record.type()) {
      case EventType.ENTER, EventType.CONTEXT_ENTER -> enter(record);
      case EventType.LEAVE, EventType.CONTEXT_LEAVE -> leave(record);
      case EventType.SEND, EventType.ISEND -> message(record, Kind.SEND);
      case EventType.RECV, EventType.IRECV -> message(record, Kind.RECEIVE);
      default -> kind = Kind.OTHER;
    }
    return true;
  }

  private void enter(ChunkReader record) throws BadTrace {
    if (open.size() == Limits.DEPTH) {
      throw record.bad("a location may have " + Limits.DEPTH + " calls open at once");
    }
    kind = Kind.ENTER;
    region = regionOf(record);
    entered = time;
    open.push(region, time);
  }

  private void leave(ChunkReader record) throws BadTrace {
    region = regionOf(record);
    depth = open.find(region, open.size());
    searches += open.size() - 1 - depth;
    if (searches > SEARCHES + SEARCHES_PER_EVENT * record.number()) {
      throw record.bad("too many leaves skip too many calls that are still open");
    }
    if (depth < 0) {
      kind = Kind.OTHER;
    } else {
      kind = Kind.LEAVE;
      entered = open.entered(depth);
      open.remove(depth);
    }
  }

  private int regionOf(ChunkReader record) throws BadTrace {
    int written = (int) record.fields().u32();
    int id =
        EventType.isBare(record.type())
            ? local.regions.get(written, written)
            : archive.regionOfContext.get(local.contexts.get(written, written), Layout.UNDEFINED);
    int place = archive.regions.get(id, -1);
    if (place < 0) {
      throw record.bad("region " + Integer.toUnsignedString(id) + " is not defined");
    }
    return place;
  }

  private void message(ChunkReader record, Kind end) throws BadTrace {
    Decoder in = record.fields();
    kind = end;
    peerInComm = (int) in.u32();
    int written = (int) in.u32();
    comm = local.comms.get(written, written);
    tag = (int) in.u32();
    bytes = in.u64();
    if (bytes == Layout.UNDEFINED) {
      bytes = 0;
    } else if (bytes < 0) {
      throw record.bad("a message claims to have " + Long.toUnsignedString(bytes) + " bytes");
    }
    boolean hasRequest = record.type() == EventType.ISEND || record.type() == EventType.IRECV;
    request = hasRequest ? in.u64() : Layout.UNDEFINED;
  }

  /** The event as it is written. */
  ChunkReader record() {
    return Objects.requireNonNull(records);
  }

  ClockOffsets offsets() {
    return local.offsets;
  }

  /** How many open calls were older than the one that is left. */
  int depth() {
    return depth;
  }

  /** Of an event that begins, tests or ends a nonblocking send or receive. */
  long request() throws BadTrace {
    return kind == Kind.OTHER ? record().fields().u64() : request;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public long time() {
    return time;
  }

  @Override
  public int region() {
    return region;
  }

  @Override
  public long entered() {
    return entered;
  }

  @Override
  public int peer() {
    return archive.peers.timeline(timeline, comm, peerInComm);
  }

  @Override
  public long bytes() {
    return bytes;
  }

  @Override
  public long channel() {
    return (long) comm << 32 | Integer.toUnsignedLong(tag);
  }

  @Override
  public void close() {}
}
