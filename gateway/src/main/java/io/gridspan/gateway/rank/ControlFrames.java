package io.gridspan.gateway.rank;

import io.gridspan.gateway.wire.Budget;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.Fields;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** The encoding of the control channel in docs/rank-protocol.md. */
public final class ControlFrames {
  /** Room for a hello with the longest host name, and little more. */
  static final int MAX_HELLO_BYTES = 512;

  private static final int MAGIC = 0x4E505347;
  private static final int VERSION = 1;

  private static final int GREETING = 1;
  static final int HELLO = 2;
  private static final int WELCOME = 3;
  private static final int ABORT = 4;
  private static final int BYE = 5;
  private static final int EXIT = 6;
  private static final int START = 7;
  private static final int WANT = 17;
  private static final int GRANT = 18;

  static final int RANK_ROLE = 1;
  private static final int KEEPER_ROLE = 2;
  private static final int ENTERING_ROLE = 3;
  private static final int UNFIT_ROLE = 4;
  private static final int RECORDING_ROLE = 5;

  private ControlFrames() {}

  static ByteBuf greeting(ByteBufAllocator allocator, RankCredentials credentials) {
    ByteBuf out = allocator.ioBuffer().writeZero(Frames.HEADER_BYTES);
    return finish(out.writeIntLE(MAGIC).writeIntLE(VERSION).writeBytes(credentials.id()), GREETING);
  }

  static ByteBuf start(ByteBufAllocator allocator) {
    return finish(allocator.ioBuffer().writeZero(Frames.HEADER_BYTES), START);
  }

  /** In a buffer that needs no release. */
  static ByteBuf grant(int sender, int bytes) {
    ByteBuffer body = ByteBuffer.allocate(2 * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    return Frames.of(
        Frames.CONTROL_CHANNEL, GRANT, 0, 0, body.putInt(sender).putInt(bytes).array());
  }

  public static ByteBuf welcome(ByteBufAllocator allocator, Endpoints endpoints, int endpoint) {
    int site = endpoints.siteOf(endpoint);
    List<Endpoints.Range> ranges = endpoints.ranges();
    ByteBuf out = allocator.ioBuffer().writeZero(Frames.HEADER_BYTES);
    out.writeIntLE(endpoint).writeIntLE(site).writeIntLE(ranges.size());
    boolean leads = endpoint == ranges.get(site).first() && !endpoints.isGuest(endpoint);
    out.writeIntLE(Budget.of(endpoints, site).spareCreditOf(leads));
    for (int index = 0; index < ranges.size(); index++) {
      Endpoints.Range range = ranges.get(index);
      out.writeIntLE(range.first()).writeIntLE(range.count());
      out.writeIntLE(Budget.of(endpoints, index).allowance()).writeIntLE(range.failurePolicy());
    }
    endpoints.placement().ifPresent(placement -> out.writeBytes(placement.toBytes()));
    return finish(out, WELCOME);
  }

  /** A hello is returned only if it holds the right token. */
  static RankMessage decode(ByteBuf buffer, int index, int size, RankCredentials credentials) {
    Fields in = new Fields(buffer, index, size);
    int type = Frames.type(buffer, index);
    return switch (type) {
      case HELLO -> readHello(in, credentials);
      case ABORT -> new RankMessage.Abort(in.i32(), in.remainingText());
      case WANT ->
          new RankMessage.Want(
              in.i32(), Integer.toUnsignedLong(in.i32()), Integer.toUnsignedLong(in.i32()));
      case BYE -> new RankMessage.Bye();
      case EXIT -> new RankMessage.Exit(in.i32(), in.i32(), in.remainingText());
      default -> throw new ProtocolException("a control frame of the unknown type " + type);
    };
  }

  private static RankMessage readHello(Fields in, RankCredentials credentials) {
    if (!credentials.isToken(in.bytes(RankCredentials.TOKEN_BYTES))) {
      throw new ProtocolException("a hello without this job's token");
    }
    int role = in.i32();
    if (role == ENTERING_ROLE) {
      return new RankMessage.Entering();
    }
    if (role < RANK_ROLE || role > RECORDING_ROLE) {
      throw new ProtocolException("a hello with the unknown role " + role);
    }
    RankMessage.Hello hello =
        new RankMessage.Hello(
            role == KEEPER_ROLE, in.i32(), in.i32(), in.i32(), in.i64(), in.remainingText());
    if (role == RECORDING_ROLE) {
      return new RankMessage.Recording(hello.rank(), hello.ticket(), hello.host());
    }
    return role == UNFIT_ROLE ? new RankMessage.Unfit(hello.ticket()) : hello;
  }

  private static ByteBuf finish(ByteBuf frame, int type) {
    return frame.setIntLE(0, frame.readableBytes() - Frames.HEADER_BYTES).setByte(5, type);
  }
}
