package io.gridspan.gateway.link;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.gridspan.gateway.packet.Packets;
import io.gridspan.gateway.packet.Stream;
import io.gridspan.gateway.wire.FrameReader;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One TLS connection between gateways. It frames the bytes for the stage that it is in. */
final class LinkConnection extends ChannelInboundHandlerAdapter implements Stream {
  private static final WriteBufferWaterMark WATER_MARK =
      new WriteBufferWaterMark(32 * 1024, 64 * 1024);

  /** As long as a stream may be silent. */
  private static final int PARTING_SECONDS = 5;

  /** First a handshake, then a stream of a link. */
  interface Stage {
    /** Both ends have proved the job key. */
    default void onSecured() {}

    default void onRead(int bytes, boolean insideFrame) {}

    default void onReadsDone(boolean insideFrame) {}

    /** It took so long to encrypt these bytes and hand them to the kernel. */
    default void onWritten(int bytes, long elapsedNs) {}

    default void onPacket(ByteBuf buffer, int index, int size) {
      throw new ProtocolException("a packet before the hello");
    }

    void onMessage(LinkMessage message);

    default void onWritable() {}

    /** Called once, with no cause if the other end simply closed the connection. */
    void onEnd(@Nullable Throwable cause);
  }

  private final Channel channel;
  private final Runnable afterReads;
  private final FrameReader reader;
  private final WireCounter wire = new WireCounter();
  private @Nullable Stage stage;
  private boolean resting;
  private boolean hasHeardLastWords;

  LinkConnection(Channel channel, Runnable afterReads) {
    this.channel = channel;
    this.afterReads = afterReads;
    this.reader = new FrameReader(channel.alloc(), LinkFrames.MAX_CONTROL_BYTES, this::onFrame);
  }

  void open(SslHandler tls, Stage handshake) {
    stage = handshake;
    channel.config().setWriteBufferWaterMark(WATER_MARK);
    channel.pipeline().addLast(wire, tls, this);
  }

  void establish(Stage member, Tally tally) {
    wire.countInto(tally);
    if (stage == null) {
      // The write of the hello has found the connection broken.
      channel.eventLoop().execute(() -> member.onEnd(null));
      return;
    }
    stage = member;
    reader.allow(Packets.MAX_BODY_BYTES);
    channel
        .config()
        .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(1024, 16 * 1024, 512 * 1024));
  }

  Channel channel() {
    return channel;
  }

  /** Whether a new connection would be free of this error, as after bytes damaged on the way. */
  static boolean isOfTheNetwork(Throwable error) {
    return error instanceof IOException || error.getCause() instanceof SSLException;
  }

  /** Whether the connection broke, as opposed to carrying something that is not TLS. */
  static boolean isCut(Throwable error) {
    return error instanceof IOException && !(error instanceof SSLException);
  }

  @Override
  public boolean isWritable() {
    return !resting && channel.isWritable();
  }

  /** Keeps packets off it, or lets them on again. Returns whether a rest begins with this. */
  boolean rest(boolean stalled) {
    boolean begins = stalled && !resting;
    resting = stalled;
    return begins;
  }

  @Override
  public void send(ByteBuf head, ByteBuf rest) {
    int restBytes = rest.readableBytes();
    if (!channel.isActive()) {
      head.release();
      rest.release();
    } else if (restBytes == 0) {
      channel.writeAndFlush(head, channel.voidPromise());
    } else {
      long startNs = System.nanoTime();
      channel.write(head, channel.voidPromise());
      channel.writeAndFlush(rest, channel.voidPromise());
      if (stage != null) {
        stage.onWritten(restBytes, System.nanoTime() - startNs);
      }
    }
  }

  /** Outside any packet, so it is lost if this connection is. */
  void send(LinkMessage message) {
    send(LinkFrames.encode(message, channel.alloc()), Unpooled.EMPTY_BUFFER);
  }

  /** Closes without waiting for the other end. */
  void abandon(@Nullable Throwable cause) {
    end(cause);
    channel.close();
  }

  /**
   * Says the last words, and closes once the other end has said its own or hung up. An earlier
   * close would fail that end's next write, and it would drop the connection with these words
   * unread. TLS's own farewell is of no use here: BoringSSL takes any bytes for the answer to it.
   *
   * <p>The present stage hears no more, not even of the end.
   */
  CompletableFuture<Void> part(String reason) {
    CompletableFuture<Void> closed = new CompletableFuture<>();
    channel.closeFuture().addListener(done -> closed.complete(null));
    if (stage == null) {
      return closed;
    }
    stage = new Parting();
    send(new LinkMessage.Refused(reason));
    if (hasHeardLastWords) {
      abandon(null);
    } else {
      var deadline = channel.eventLoop().schedule(() -> abandon(null), PARTING_SECONDS, SECONDS);
      channel.closeFuture().addListener(done -> deadline.cancel(false));
    }
    return closed;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    if (stage != null) {
      stage.onRead(bytes.readableBytes(), reader.isInsideFrame());
    }
    reader.read(bytes);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    afterReads.run();
    if (stage != null) {
      stage.onReadsDone(reader.isInsideFrame());
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (stage != null && channel.isWritable()) {
      stage.onWritable();
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof SslHandshakeCompletionEvent handshake) {
      if (!handshake.isSuccess()) {
        abandon(handshake.cause());
      } else if (stage != null) {
        stage.onSecured();
      }
    } else if (event instanceof SslCloseCompletionEvent) {
      abandon(null);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    abandon(cause);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end(null);
  }

  private void onFrame(ByteBuf buffer, int index, int size) {
    if (stage == null) {
      return;
    }
    if (LinkFrames.kind(buffer, index) == Packets.KIND) {
      stage.onPacket(buffer, index, size);
    } else {
      LinkMessage message = LinkFrames.decode(buffer, index, size);
      hasHeardLastWords |= message instanceof LinkMessage.Refused;
      stage.onMessage(message);
    }
  }

  private void end(@Nullable Throwable cause) {
    Stage last = stage;
    stage = null;
    reader.close();
    if (last != null) {
      last.onEnd(cause);
    }
  }

  /** Skips all that comes before the other end's last words. */
  private final class Parting implements Stage {
    @Override
    public void onPacket(ByteBuf buffer, int index, int size) {}

    @Override
    public void onMessage(LinkMessage message) {
      if (hasHeardLastWords) {
        abandon(null);
      }
    }

    @Override
    public void onEnd(@Nullable Throwable cause) {}
  }
}
