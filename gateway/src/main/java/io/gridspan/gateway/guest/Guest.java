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

/** One portable rank: its two streams, which outlive any one connection. */
final class Guest implements FrameTarget {
  private static final ByteBufAllocator ALLOCATOR = PooledByteBufAllocator.DEFAULT;
  private static final int ACKNOWLEDGE_BYTES = 64 * 1024;
  private static final int OUTPUT = 8;
  private static final int LEAVE = 9;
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
  private final Warden warden;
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
    this.title =
        "portable rank " + id + (attach.name().isEmpty() ? "" : " (" + attach.name() + ")");
    this.host = host;
    this.router = router;
    this.warden = new Warden(id);
    this.printer = printing.new Printer(title);
  }

  int id() {
    return id;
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
    replay.resume(itsReceived);
    silence = Duration.ZERO;
    acknowledged = received;
    host.send(this, new GuestMessage.Attached(id, (int) patience.toMillis(), received));
    flush();
  }

  void welcome() {
    ByteBuf frame = ControlFrames.welcome(ALLOCATOR, router.endpoints(), id);
    replay.append(frame, 0, frame.readableBytes());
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
    replay.acknowledge(bytes.received());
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

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    if (closed || !welcome) {
      return;
    }
    if (Frames.type(buffer, index) == Frames.EXPEL) {
      int start = index + Frames.HEADER_BYTES;
      host.end(this, Reason.REFUSED, buffer.toString(start, size - Frames.HEADER_BYTES, UTF_8));
      return;
    }
    warden.onDelivery(buffer, index, size);
    replay.append(buffer, index, size);
  }

  @Override
  public void flush() {
    while (!closed && replay.sendable() > 0) {
      send(replay.next());
    }
  }

  @Override
  public long queuedBytes() {
    return closed ? 0 : replay.size();
  }

  private void send(ByteBuffer piece) {
    acknowledged = received;
    host.send(this, new GuestMessage.Bytes(received, piece));
  }

  private void tell(int type) {
    ByteBuf frame = Frames.of(Frames.CONTROL_CHANNEL, type, 0, 0, new byte[0]);
    replay.append(frame, 0, frame.readableBytes());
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
      warden.check(buffer, index, size);
      hasSpoken = true;
      router.onFrame(buffer, index, size);
    }
  }
}
