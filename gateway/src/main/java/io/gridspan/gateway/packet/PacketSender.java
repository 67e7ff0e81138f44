package io.gridspan.gateway.packet;

import io.gridspan.gateway.packet.Packets.Cargo;
import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/**
 * Spreads two lanes over a link's streams, and sends again what a lost stream may have dropped. The
 * plain lane goes first, but the bulk lane gets a turn now and then so that it cannot starve.
 */
public final class PacketSender {
  private static final int PLAIN_BYTES_PER_TURN = 256 * 1024;

  /** After so much, the gateway's other sockets get a turn. */
  private static final int BYTES_PER_PUMP = 512 * 1024;

  /** Fits the first window of a TCP connection, which is ten segments. */
  private static final int MIN_PIECE_BYTES = 7 * 1024;

  /**
   * On a long path, TCP would pace a larger packet out slowly on the little-used express stream.
   */
  private static final int MAX_EXPRESS_BYTES = 2048;

  /** What fits one TLS record is cheaper to copy behind its header than to send apart from it. */
  private static final int MAX_COPIED_BYTES = 16 * 1024;

  /** Streams stay in step if each has about so many packets under way. */
  private static final int PIECES_PER_STREAM = 4;

  private static final int MAX_PADDING_BYTES = 256 * 1024;

  /** Gives the lanes' next frames, each in a buffer that the sender takes over. */
  public interface Source {
    @Nullable ByteBuf pollPlain();

    /** The frame will not be delivered before those that {@link #pollPlain} has given. */
    @Nullable ByteBuf pollBulk();

    /** How many frames {@link #pollBulk} has yet to give. */
    int bulkWaiting();
  }

  /** Says how much may be sent, and hears what was. */
  public interface Limits {
    /** For each lane, the most bytes that may be unacknowledged. */
    long windowBytes();

    /** Whether the path is long enough for plain frames to gain by several streams. */
    boolean isLong();

    /** How much padding may go, now that there is nothing else to send. */
    long paddingBytes(long bytesInFlight);

    /** Of frames that go for the first time. */
    void onSent(int bytes);
  }

  private static final class Zeros {
    static final ByteBuf BUFFER =
        Unpooled.unreleasableBuffer(
            Unpooled.directBuffer(MAX_PADDING_BYTES).writeZero(MAX_PADDING_BYTES));
  }

  private final ByteBufAllocator allocator;
  private final Source source;
  private final Limits limits;
  private final Streams streams = new Streams();
  private final Replay plain;
  private final Replay bulk;
  private long plainBytesThisTurn;
  private long resentBytes;
  private long paddingBytes;
  private boolean pumping;

  public PacketSender(ByteBufAllocator allocator, Source source, Limits limits) {
    this(allocator, source, limits, 0);
  }

  PacketSender(ByteBufAllocator allocator, Source source, Limits limits, int firstSequence) {
    this.allocator = allocator;
    this.source = source;
    this.limits = limits;
    plain = new Replay(firstSequence);
    bulk = new Replay(firstSequence);
  }

  public void addStream(Stream stream) {
    streams.add(stream);
  }

  public void removeStream(Stream stream) {
    streams.remove(stream);
    sendElsewhere(stream);
  }

  /** Sends again what this stream has yet to deliver. The other end drops what comes twice. */
  public void sendElsewhere(Stream stream) {
    plain.onStreamLost(stream);
    bulk.onStreamLost(stream);
  }

  /** The stream with the least to wait behind, for frames that need no number. */
  public @Nullable Stream express() {
    return streams.express();
  }

  /** Queues a frame in the plain lane, ahead of all that the source still holds. */
  public void addUrgent(ByteBuf frame) {
    cut(plain, frame, Cargo.PLAIN);
  }

  /** Returns the bytes that are settled by this. */
  public long onAcknowledged(int nextPlain, int nextBulk) {
    return plain.onAcknowledged(nextPlain) + bulk.onAcknowledged(nextBulk);
  }

  /** Sends what the streams and the window have room for. Returns true if it stopped early. */
  public boolean pump() {
    // A write that frees its socket calls back here, from inside the loop below.
    if (pumping) {
      return false;
    }
    pumping = true;
    try {
      for (int total = 0; total < BYTES_PER_PUMP; ) {
        int sent = plainBytesThisTurn < PLAIN_BYTES_PER_TURN ? 0 : sendBulk();
        sent = sent > 0 ? sent : sendPlain();
        sent = sent > 0 ? sent : sendBulk();
        sent = sent > 0 ? sent : sendPadding();
        if (sent == 0) {
          return false;
        }
        total += sent;
      }
      return true;
    } finally {
      pumping = false;
    }
  }

  public long bytesInFlight() {
    return plain.bytesInFlight() + bulk.bytesInFlight();
  }

  /** Whether the other end has the whole plain lane. */
  public boolean isPlainSettled() {
    return plain.isSettled();
  }

  /** Since the last call. */
  public long takeResentBytes() {
    long bytes = resentBytes;
    resentBytes = 0;
    return bytes;
  }

  /** Since the last call. */
  public long takePaddingBytes() {
    long bytes = paddingBytes;
    paddingBytes = 0;
    return bytes;
  }

  /** Lets go of every packet. Its streams must have been removed. */
  public void clear() {
    plain.clear();
    bulk.clear();
  }

  private int sendPlain() {
    if (plain.peek() == null
        && plain.bytesInFlight() < limits.windowBytes()
        && (streams.writableExpress() != null
            || (limits.isLong() && streams.hasWritableCarrier()))) {
      cut(plain, source.pollPlain(), Cargo.PLAIN);
    }
    Replay.Packet packet = plain.peek();
    int sent = packet == null ? 0 : send(plain, packet, streamForPlain(packet));
    plainBytesThisTurn += sent;
    return sent;
  }

  private @Nullable Stream streamForPlain(Replay.Packet packet) {
    if (!limits.isLong()) {
      return streams.writableExpress();
    }
    boolean small = packet.size() <= MAX_EXPRESS_BYTES;
    Stream express = small ? streams.writableExpress() : null;
    Stream carrier = express != null && bulk.bytesInFlight() > 0 ? null : streams.nextCarrier();
    return carrier != null ? carrier : express;
  }

  private int sendBulk() {
    if (hasRoomForBulk()) {
      cut(bulk, source.pollBulk(), Cargo.BULK);
    }
    Replay.Packet packet = bulk.peek();
    int sent = packet == null ? 0 : send(bulk, packet, streams.nextCarrier());
    plainBytesThisTurn = sent > 0 ? 0 : plainBytesThisTurn;
    return sent;
  }

  private int sendPadding() {
    long bytes = Math.min(limits.paddingBytes(bytesInFlight()), MAX_PADDING_BYTES);
    if (bytes < MIN_PIECE_BYTES || plain.peek() != null || !hasRoomForBulk()) {
      return 0;
    }
    cut(bulk, Zeros.BUFFER.slice(0, (int) bytes), Cargo.PADDING);
    return sendBulk();
  }

  private boolean hasRoomForBulk() {
    return bulk.peek() == null
        && bulk.bytesInFlight() < limits.windowBytes()
        && streams.hasWritableCarrier();
  }

  /**
   * Every stream gets a piece, since each has only its share of the path's rate. While the frames
   * that follow will keep them all busy, fewer and larger pieces cost less.
   */
  private void cut(Replay lane, @Nullable ByteBuf frame, Cargo cargo) {
    if (frame != null) {
      long size = frame.readableBytes();
      long following = cargo == Cargo.BULK ? size * source.bulkWaiting() : 0;
      long share = Math.min(following, limits.windowBytes()) / streams.carriers();
      long pieceBytes = Math.max(MIN_PIECE_BYTES, share / PIECES_PER_STREAM);
      int pieces = (int) Math.min(streams.carriers(), size / pieceBytes);
      lane.add(frame, pieces, cargo, plain.nextSequence());
    }
  }

  private int send(Replay lane, Replay.Packet packet, @Nullable Stream stream) {
    if (stream == null) {
      return 0;
    }
    int size = packet.size();
    boolean again = lane.onSending(stream);
    if (packet.cargo == Cargo.PADDING) {
      paddingBytes += size;
    } else if (again) {
      resentBytes += size;
    } else {
      limits.onSent(size);
    }
    ByteBuf body = packet.body;
    boolean copied = size <= MAX_COPIED_BYTES;
    ByteBuf head = allocator.ioBuffer(copied ? size : Frames.HEADER_BYTES);
    Packets.writeHeader(head, body.readableBytes(), packet.cargo, packet.sequence, packet.after);
    if (copied) {
      head.writeBytes(body, body.readerIndex(), body.readableBytes());
    }
    stream.send(head, copied ? Unpooled.EMPTY_BUFFER : body.retainedSlice());
    return size;
  }
}
