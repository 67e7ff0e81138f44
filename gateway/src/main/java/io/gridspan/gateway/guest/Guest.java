package io.gridspan.gateway.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.GuestMessage.Reason;
import io.gridspan.gateway.rank.ControlFrames;
import io.gridspan.gateway.wire.FrameReader;
import io.gridspan.gateway.wire.FrameTarget;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.gridspan.gateway.wire.Router;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** One portable rank, or all those of a machine: two streams, which outlive any one connection. */
final class Guest {
  private static final ByteBufAllocator ALLOCATOR = PooledByteBufAllocator.DEFAULT;
  private static final int ACKNOWLEDGE_BYTES = 64 * 1024;
  private static final int OUTPUT = 8;
  static final int LEAVE = 9;
  private static final int OVER = 10;

  /** What a guest needs of the gateway. */
  interface Host {
    /** Does nothing while the guest has no connection. */
    void send(Guest guest, GuestMessage message);

    void end(Guest guest, Reason reason, String cause);
  }

  private final int id;
  private final String secret;
  private final String title;
  private final Host host;
  private final Router router;
  private final List<Seat> seats;
  private final Backlog backlog;
  private final Printing.Printer printer;
  private final Replay replay = new Replay(ALLOCATOR);
  private final FrameReader reader =
      new FrameReader(ALLOCATOR, Frames.MAX_BODY_BYTES, this::onOwnFrame);
  private long received;
  private long acknowledged;
  private Duration silence = Duration.ZERO;
  private boolean welcome;
  private boolean hasSpoken;
  private boolean askedToLeave;
  private boolean over;
  private boolean closed;

  Guest(int id, GuestMessage.Attach attach, Host host, Router router, Printing printing) {
    this.id = id;
    this.secret = attach.secret();
    String ranks =
        attach.ranks() == 1
            ? "portable rank " + id
            : "the machine of portable ranks %d to %d".formatted(id, id + attach.ranks() - 1);
    this.title = ranks + (attach.name().isEmpty() ? "" : " (" + attach.name() + ")");
    this.host = host;
    this.router = router;
    this.seats = IntStream.range(0, attach.ranks()).mapToObj(Seat::new).toList();
    this.backlog = new Backlog(attach.ranks());
    this.printer = printing.new Printer(title);
  }

  /** That of its first rank. */
  int id() {
    return id;
  }

  IntStream endpoints() {
    return IntStream.range(id, id + seats.size());
  }

  FrameTarget target(int endpoint) {
    return seats.get(endpoint - id);
  }

  String secret() {
    return secret;
  }

  String title() {
    return title;
  }

  /** Whether any rank can know of it. */
  boolean hasSpoken() {
    return hasSpoken;
  }

  /** Goes on over a new connection, from what the guest has. */
  void resume(long itsReceived, Duration patience) {
    onAcknowledged(itsReceived);
    replay.resume(itsReceived);
    silence = Duration.ZERO;
    acknowledged = received;
    host.send(this, new GuestMessage.Attached(id, (int) patience.toMillis(), received));
    flush();
  }

  void welcome() {
    ByteBuf frame = ControlFrames.welcome(ALLOCATOR, router.endpoints(), id);
    append(0, frame, 0, frame.readableBytes());
    frame.release();
    welcome = true;
    if (askedToLeave) {
      tell(LEAVE);
    }
    flush();
  }

  void askToLeave() {
    if (welcome && !askedToLeave) {
      tell(LEAVE);
    }
    askedToLeave = true;
  }

  /** From now on it can only print. */
  void onJobOver() {
    over = true;
    tell(OVER);
  }

  void onBytes(GuestMessage.Bytes bytes) {
    silence = Duration.ZERO;
    onAcknowledged(bytes.received());
    received += bytes.piece().remaining();
    reader.read(Unpooled.wrappedBuffer(bytes.piece()));
    flush();
    if (received - acknowledged >= ACKNOWLEDGE_BYTES) {
      send(ByteBuffer.allocate(0));
    }
  }

  /** Asks for a sign of life, and returns how long there has been none. */
  Duration onTime(Duration passed) {
    printer.onTime(passed);
    send(ByteBuffer.allocate(0));
    silence = silence.plus(passed);
    return silence;
  }

  void close() {
    closed = true;
    reader.close();
    replay.release();
    printer.close();
  }

  long queuedBytes() {
    return closed ? 0 : replay.size();
  }

  private void flush() {
    while (!closed && replay.sendable() > 0) {
      send(replay.next());
    }
  }

  private void append(int rank, ByteBuf buffer, int index, int size) {
    replay.append(buffer, index, size);
    backlog.add(rank, size);
  }

  private void onAcknowledged(long itsReceived) {
    int before = replay.size();
    replay.acknowledge(itsReceived);
    backlog.drop(before - replay.size());
  }

  private void send(ByteBuffer piece) {
    acknowledged = received;
    host.send(this, new GuestMessage.Bytes(received, piece));
  }

  private void tell(int type) {
    ByteBuf frame = Frames.of(Frames.CONTROL_CHANNEL, type, 0, 0, new byte[0]);
    append(0, frame, 0, frame.readableBytes());
    flush();
  }

  private void onOwnFrame(ByteBuf buffer, int index, int size) {
    int body = index + Frames.HEADER_BYTES;
    if (Frames.channel(buffer, index) == Frames.CONTROL_CHANNEL
        && Frames.type(buffer, index) == OUTPUT
        && size >= Frames.HEADER_BYTES + 4) {
      printer.print(buffer.getIntLE(body) == 2, buffer, body + 4, size - Frames.HEADER_BYTES - 4);
    } else if (!welcome) {
      throw new ProtocolException("data before it was welcome");
    } else if (!over) {
      // Any warden refuses a source that is not its own.
      int rank = Frames.source(buffer, index) - id;
      seats.get(rank >= 0 && rank < seats.size() ? rank : 0).warden.check(buffer, index, size);
      hasSpoken = true;
      router.onFrame(buffer, index, size);
    }
  }

  /** One of its ranks, as the router sees it. */
  private final class Seat implements FrameTarget {
    private final int rank;
    private final Warden warden;

    Seat(int rank) {
      this.rank = rank;
      this.warden = new Warden(id + rank);
    }

    @Override
    public void onFrame(ByteBuf buffer, int index, int size) {
      if (closed || !welcome) {
        return;
      }
      if (Frames.type(buffer, index) == Frames.EXPEL) {
        int start = index + Frames.HEADER_BYTES;
        host.end(
            Guest.this, Reason.REFUSED, buffer.toString(start, size - Frames.HEADER_BYTES, UTF_8));
        return;
      }
      warden.onDelivery(buffer, index, size);
      append(rank, buffer, index, size);
    }

    @Override
    public void flush() {
      Guest.this.flush();
    }

    @Override
    public long queuedBytes() {
      return closed ? 0 : backlog.of(rank);
    }
  }
}
