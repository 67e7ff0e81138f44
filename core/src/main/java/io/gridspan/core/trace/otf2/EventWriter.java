package io.gridspan.core.trace.otf2;

import java.io.Closeable;
import java.io.IOException;

/**
 * Writes one location's events, for one thread at a time and independently of other locations. It
 * holds up to 32 KiB and no open file.
 *
 * <p>Times are ticks of the location's own clock. One that is negative or before the last is raised
 * to it. A peer or root is a rank in the communicator, or in the remote group if it has two.
 */
public final class EventWriter implements Closeable {

  private final ArchiveFiles files;
  private final long location;
  private final boolean bigEndian;
  private final ChunkWriter out;
  private final ClockOffsets offsets = new ClockOffsets();
  private long first;
  private long last;
  private boolean closed;

  EventWriter(ArchiveFiles files, long location, boolean bigEndian) throws IOException {
    this.files = files;
    this.location = location;
    this.bigEndian = bigEndian;
    out =
        new ChunkWriter(
            files.path(files.events(location)), Otf2Writer.EVENT_CHUNK_BYTES, bigEndian);
  }

  public long location() {
    return location;
  }

  public long events() {
    return out.events();
  }

  public void enter(long time, int region) throws IOException {
    write(time, EventType.ENTER, out.fields().u32(region));
  }

  /** With a value for one of {@link Otf2Writer#countAttribute}. */
  public void enter(long time, int region, int attribute, long count) throws IOException {
    Encoder list = out.fields().u32(1).u32(attribute).u8(Otf2Writer.COUNT_TYPE).u64(count);
    Encoder both = new Encoder(bigEndian).record(Layout.ATTRIBUTES, list);
    both.u8(EventType.ENTER).u32(region);
    out.event(advanceTo(time), both.array(), 0, both.size());
  }

  public void leave(long time, int region) throws IOException {
    write(time, EventType.LEAVE, out.fields().u32(region));
  }

  public void send(long time, int peer, int comm, int tag, long bytes) throws IOException {
    write(time, EventType.SEND, message(peer, comm, tag, bytes));
  }

  public void isend(long time, int peer, int comm, int tag, long bytes, long request)
      throws IOException {
    write(time, EventType.ISEND, message(peer, comm, tag, bytes).u64(request));
  }

  public void isendComplete(long time, long request) throws IOException {
    write(time, EventType.ISEND_COMPLETE, out.fields().u64(request));
  }

  public void recv(long time, int peer, int comm, int tag, long bytes) throws IOException {
    write(time, EventType.RECV, message(peer, comm, tag, bytes));
  }

  /** A nonblocking receive is posted. */
  public void irecvRequest(long time, long request) throws IOException {
    write(time, EventType.IRECV_REQUEST, out.fields().u64(request));
  }

  /** A nonblocking receive is complete. */
  public void irecv(long time, int peer, int comm, int tag, long bytes, long request)
      throws IOException {
    write(time, EventType.IRECV, message(peer, comm, tag, bytes).u64(request));
  }

  /** A test found the request incomplete. */
  public void requestTest(long time, long request) throws IOException {
    write(time, EventType.REQUEST_TEST, out.fields().u64(request));
  }

  public void requestCancelled(long time, long request) throws IOException {
    write(time, EventType.REQUEST_CANCELLED, out.fields().u64(request));
  }

  public void collectiveBegin(long time) throws IOException {
    write(time, EventType.COLLECTIVE_BEGIN, out.fields());
  }

  public void collectiveEnd(
      long time, Collective kind, int comm, int root, long sent, long received) throws IOException {
    write(time, EventType.COLLECTIVE_END, collective(kind, comm, root, sent, received));
  }

  /** A nonblocking collective is started. */
  public void collectiveRequest(long time, long request) throws IOException {
    write(time, EventType.COLLECTIVE_REQUEST, out.fields().u64(request));
  }

  public void collectiveComplete(
      long time, Collective kind, int comm, int root, long sent, long received, long request)
      throws IOException {
    Encoder fields = collective(kind, comm, root, sent, received).u64(request);
    write(time, EventType.COLLECTIVE_COMPLETE, fields);
  }

  /** The recorder held the program up from the one time to the other. */
  public void bufferFlush(long time, long stop) throws IOException {
    write(
        time, EventType.BUFFER_FLUSH, out.fields().fixed(Math.max(stop, Math.max(time, last)), 8));
  }

  /**
   * Says that the trace's clock showed {@code time + offset} when this location's showed {@code
   * time}. Readers draw straight lines through these points, and on beyond the outer ones; a single
   * one holds throughout. Give them in order of time, at any moment before closing. No event's
   * corrected time may be negative.
   */
  public void clockOffset(long time, long offset) {
    checkOpen();
    if (!offsets.add(time, offset)) {
      throw new IllegalArgumentException("the times of clock offsets must rise, unlike " + time);
    }
  }

  /** Completes the location's files. {@link Otf2Writer#finish} does so for those still open. */
  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    out.finish();
    if (offsets.size() == 1) {
      offsets.add(offsets.time(0) + 1, offsets.offset(0)); // Readers ignore a lone one.
    }
    ChunkWriter local =
        new ChunkWriter(
            files.path(files.definitions(location)), Otf2Writer.DEFINITION_CHUNK_BYTES, bigEndian);
    for (int i = 0; i < offsets.size(); i++) {
      Encoder fields = local.fields().fixed(offsets.time(i), 8).i64(offsets.offset(i));
      local.definition(DefinitionType.CLOCK_OFFSET, fields.fixed(0, 8)); // No standard deviation.
    }
    local.finish();
  }

  long firstTime() {
    return offsets.correct(first);
  }

  long lastTime() {
    return offsets.correct(last);
  }

  private Encoder message(int peer, int comm, int tag, long bytes) {
    return out.fields().u32(peer).u32(comm).u32(tag).u64(bytes);
  }

  private Encoder collective(Collective kind, int comm, int root, long sent, long received) {
    return out.fields().u8(kind.code).u32(comm).u32(root).u64(sent).u64(received);
  }

  private void write(long time, int type, Encoder fields) throws IOException {
    out.event(advanceTo(time), type, fields);
  }

  /** Returns the time that the next event gets. */
  private long advanceTo(long time) {
    checkOpen();
    last = Math.max(last, time);
    if (out.events() == 0) {
      first = last;
    }
    return last;
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("location " + location + " is closed");
    }
  }
}
