package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Limits;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One location's records as events. */
final class LocationEvents implements MpiEvents {
  /** How many open calls the leaves may search past, so that no file takes quadratic time. */
  private static final long SEARCHES = 100_000_000;

  private static final long SEARCHES_PER_EVENT = 1000;

  private final Archive archive;
  private final int timeline;
  private final LocalDefinitions local;
  private final @Nullable ChunkReader records;
  private final CallStack open = new CallStack();
  private final Map<Integer, Integer> placeInComm = new HashMap<>();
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

  @Override
  public Role role() {
    return switch (record().type()) {
      case EventType.ISEND -> Role.SEND_STARTED;
      case EventType.ISEND_COMPLETE -> Role.SEND_COMPLETED;
      case EventType.IRECV_REQUEST -> Role.RECEIVE_POSTED;
      case EventType.IRECV -> Role.RECEIVE_COMPLETED;
      case EventType.REQUEST_CANCELLED -> Role.CANCELLED;
      case EventType.COLLECTIVE_END -> Role.COLLECTIVE;
      case EventType.COLLECTIVE_REQUEST -> Role.COLLECTIVE_STARTED;
      case EventType.COLLECTIVE_COMPLETE -> Role.COLLECTIVE_COMPLETED;
      default -> Role.NONE;
    };
  }

  /** Also of a test that found its request incomplete. */
  @Override
  public long request() throws BadTrace {
    if (kind != Kind.OTHER) {
      return request;
    }
    Decoder in = record().fields();
    if (record().type() == EventType.COLLECTIVE_COMPLETE) {
      readPart(in);
    }
    return in.u64();
  }

  @Override
  public Part part() throws BadTrace {
    return readPart(record().fields());
  }

  private Part readPart(Decoder in) throws BadTrace {
    Collective operation = Collective.of(in.u8());
    int written = (int) in.u32();
    int id = local.comms.get(written, written);
    int root = (int) in.u32();
    if (root == Collective.ROOT_IS_SELF) {
      root = timeline;
    } else if (root != Collective.ROOT_IN_OWN_GROUP) {
      root = root < 0 ? Collective.NO_ROOT : archive.peers.timeline(timeline, id, root);
    }
    long communicator = archive.peers.isSelf(id) ? -1 : Integer.toUnsignedLong(id);
    return new Part(operation, communicator, root, Math.max(0, in.u64()), Math.max(0, in.u64()));
  }

  @Override
  public int place() throws BadTrace {
    return placeInComm.computeIfAbsent(
        (int) part().communicator(), id -> archive.peers.place(timeline, id));
  }

  @Override
  public long calls() throws BadTrace {
    Decoder list = archive.joinsPolls ? record().attributes() : null;
    if (list == null || list.u32() != 1) {
      return 1;
    }
    list.u32(); // The recorder has but one attribute.
    return list.u8() == Otf2Writer.COUNT_TYPE ? Math.max(1, list.u64()) : 1;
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
