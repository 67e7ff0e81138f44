package io.gridspan.gateway.rank;

import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.wire.FrameReader;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One connection from a rank or a keeper; until its hello, from a stranger. */
final class RankConnection extends ChannelInboundHandlerAdapter {
  private static final WriteBufferWaterMark WATER_MARK =
      new WriteBufferWaterMark(32 * 1024, 64 * 1024);

  private enum State {
    STRANGER,
    KEEPER,
    UNFIT,
    RECORDING,
    /** A rank that waits for its welcome. */
    ENTERED,
    RUNNING,
    /** Whatever else it says is ignored. */
    DONE
  }

  private final Channel channel;
  private final RankServer server;
  private final Roster roster;
  private final RankSwitch wiring;
  private final FrameReader reader;
  private final Outbox outbox;
  private State state = State.STRANGER;
  private long ticket;
  private int rank = -1;
  private int endpoint = -1;
  private RecordingLine.@Nullable Listener recording;

  RankConnection(Channel channel, RankServer server, Roster roster, RankSwitch wiring) {
    this.channel = channel;
    this.server = server;
    this.roster = roster;
    this.wiring = wiring;
    this.reader = new FrameReader(channel.alloc(), ControlFrames.MAX_HELLO_BYTES, this::onFrame);
    this.outbox = new Outbox(channel);
    channel
        .config()
        .setRecvByteBufAllocator(new FrameBuffers(reader))
        .setWriteBufferWaterMark(WATER_MARK)
        // A write to a rank that has just died must not discard its unread last words.
        .setAutoClose(false);
  }

  void welcome() {
    if (state == State.ENTERED && channel.isActive()) {
      state = State.RUNNING;
      endpoint = wiring.endpointOf(rank);
      outbox.start(wiring.welcome(channel.alloc(), rank));
    }
  }

  void startKeeper() {
    if (state == State.KEEPER) {
      channel.writeAndFlush(ControlFrames.start(channel.alloc()));
    }
  }

  /** Closes it, with no report of that as a loss. */
  void close() {
    state = State.DONE;
    outbox.close();
    channel.close();
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    context.writeAndFlush(ControlFrames.greeting(context.alloc(), server.credentials()));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    reader.read((ByteBuf) bytes);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    wiring.flush();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    outbox.flush();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (cause instanceof IOException) {
      // The connection is about to close, and its keeper will know why.
      outbox.close();
      return;
    }
    reader.close();
    String problem =
        (cause instanceof ProtocolException ? "it sent " : "") + Network.describe(cause);
    if (state == State.STRANGER) {
      server.lobby().drop(channel, problem);
    } else if (state == State.RECORDING) {
      // The trace will say what it lacks; the job has no part in it.
      close();
    } else if (state != State.DONE) {
      roster.onBrokenProtocol(ticket, problem);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    reader.close();
    outbox.close();
    server.forget(this);
    if (recording != null) {
      recording.onClosed();
    } else if (state == State.KEEPER) {
      roster.onKeeperClosed(ticket);
    } else if (state == State.ENTERED || state == State.RUNNING) {
      roster.onRankClosed(ticket);
    }
  }

  private void onFrame(ByteBuf buffer, int index, int size) {
    if (state == State.DONE) {
      return;
    }
    if (recording != null) {
      RecordingLine.deliver(buffer, index, size, recording);
    } else if (Frames.channel(buffer, index) == Frames.CONTROL_CHANNEL) {
      onControl(ControlFrames.decode(buffer, index, size, server.credentials()));
    } else if (state != State.RUNNING) {
      throw new ProtocolException("data before it was welcome");
    } else if (Frames.source(buffer, index) != endpoint) {
      throw new ProtocolException("a frame in the name of rank " + Frames.source(buffer, index));
    } else {
      wiring.onFrame(buffer, index, size);
    }
  }

  private void onControl(RankMessage message) {
    if (state == State.STRANGER && message instanceof RankMessage.Hello hello) {
      onHello(hello);
    } else if (state == State.STRANGER && message instanceof RankMessage.Entering) {
      close();
      roster.onRankEntering();
    } else if (state == State.STRANGER && message instanceof RankMessage.Unfit unfit) {
      admit(unfit.ticket());
      state = State.UNFIT;
    } else if (state == State.STRANGER && message instanceof RankMessage.Recording hello) {
      RecordingLine.Acceptor acceptor = server.adoptRecording(this);
      admit(0);
      state = State.RECORDING;
      recording =
          acceptor.accept(new RecordingLine(channel), hello.rank(), hello.clock(), hello.host());
    } else if (state == State.KEEPER && message instanceof RankMessage.Exit exit) {
      roster.onExit(ticket, exit, this::close);
    } else if ((rank >= 0 || state == State.UNFIT) && message instanceof RankMessage.Abort abort) {
      roster.onAbort(ticket, abort);
    } else if (state == State.RUNNING && message instanceof RankMessage.Want want) {
      int bytes = wiring.grant(want.sender(), want.held(), want.wanted());
      ByteBuf grant = ControlFrames.grant(want.sender(), bytes);
      outbox.onFrame(grant, 0, grant.readableBytes());
      outbox.flush();
    } else if (state == State.RUNNING && message instanceof RankMessage.Bye) {
      roster.onBye(ticket);
      outbox.close();
      reader.close();
      channel.close();
    } else {
      throw new ProtocolException("a control frame out of turn");
    }
  }

  private void admit(long itsTicket) {
    server.lobby().leave(channel);
    reader.allow(Frames.MAX_BODY_BYTES);
    ticket = itsTicket;
  }

  private void onHello(RankMessage.Hello hello) {
    admit(hello.ticket());
    state = hello.fromKeeper() ? State.KEEPER : State.DONE;
    if (hello.fromKeeper()) {
      roster.onKeeperHello(hello);
      server.onKeeper(this);
    } else if (roster.acceptRank(hello)) {
      state = State.ENTERED;
      rank = hello.rank();
      wiring.addRank(rank, outbox);
      roster.onRankRouted();
    }
  }
}
