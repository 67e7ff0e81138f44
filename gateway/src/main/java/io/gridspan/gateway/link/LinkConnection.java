package io.gridspan.gateway.link;

import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.wire.FrameReader;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.handler.ssl.SslCloseCompletionEvent;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import org.jspecify.annotations.Nullable;

/** One TLS connection between gateways. It frames the bytes for the stage that it is in. */
final class LinkConnection extends ChannelInboundHandlerAdapter {
  private static final WriteBufferWaterMark WATER_MARK =
      new WriteBufferWaterMark(32 * 1024, 64 * 1024);

  /** First a handshake, then a link. */
  interface Stage {
    /** Both ends have proved the job key. */
    default void onSecured() {}

    default void onChunk(ByteBuf buffer, int index, int size) {
      throw new ProtocolException("a chunk before the hello");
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
  private final ArrivalMeter meter = new ArrivalMeter();
  private @Nullable Stage stage;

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

  void establish(Link link) {
    stage = link;
    reader.allow(LinkFrames.MAX_CHUNK_BYTES);
    Network.limitUnsentBytes(channel);
    channel
        .config()
        .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(1024, 16 * 1024, 512 * 1024));
  }

  Channel channel() {
    return channel;
  }

  WireCounter wire() {
    return wire;
  }

  /** Goes out ahead of every chunk that is still queued. */
  void send(LinkMessage message) {
    if (channel.isActive()) {
      channel.writeAndFlush(LinkFrames.encode(message, channel.alloc()), channel.voidPromise());
    }
  }

  /** Closes without waiting for the other end. */
  void abandon(@Nullable Throwable cause) {
    end(cause);
    channel.close();
  }

  /**
   * Closes once the other end has agreed to. Closing with its bytes unread would reset the
   * connection, and could take the last message with it.
   */
  ChannelFuture close() {
    end(null);
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    if (tls != null) {
      tls.setCloseNotifyReadTimeoutMillis(1000);
    }
    channel.close();
    return channel.closeFuture();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    if (reader.isInsideFrame()) {
      LinkMessage report = meter.onRead(bytes.readableBytes(), System.nanoTime());
      if (report != null && stage instanceof Link) {
        send(report);
      }
    }
    reader.read(bytes);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    afterReads.run();
    if (reader.isInsideFrame()) {
      meter.onWait(System.nanoTime());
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
    if (LinkFrames.kind(buffer, index) == LinkFrames.CHUNK) {
      stage.onChunk(buffer, index, size);
    } else {
      stage.onMessage(LinkFrames.decode(buffer, index, size));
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
}
