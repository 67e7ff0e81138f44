package io.gridspan.gateway.relay;

import io.gridspan.gateway.net.Congestion;
import io.netty.buffer.Unpooled;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Forwards what one connection reads to another, and reads only while that one has room. */
final class Splice extends ChannelInboundHandlerAdapter {
  private static final WriteBufferWaterMark WATER_MARK =
      new WriteBufferWaterMark(64 * 1024, 128 * 1024);
  private static final int MAX_READ_BYTES = 128 * 1024;

  /** How long a site has to read the rest, once the other has gone. */
  private static final int LINGER_SECONDS = 60;

  private final Channel other;

  private Splice(Channel other) {
    this.other = other;
  }

  static void join(Channel one, Channel other, Duration idle) {
    forward(one, other, idle);
    forward(other, one, idle);
  }

  private static void forward(Channel from, Channel to, Duration idle) {
    from.config()
        .setWriteBufferWaterMark(WATER_MARK)
        .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(1024, 16 * 1024, MAX_READ_BYTES));
    Congestion.limitUnsentBytes(from, true);
    Congestion.choose(from);
    from.pipeline()
        .addLast(new IdleStateHandler(0, 0, idle.toNanos(), TimeUnit.NANOSECONDS), new Splice(to));
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    if (!other.isActive()) {
      ReferenceCountUtil.release(bytes);
      return;
    }
    other.writeAndFlush(bytes, other.voidPromise());
    if (other.isActive() && !other.isWritable()) {
      context.channel().config().setAutoRead(false);
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (context.channel().isWritable()) {
      other.config().setAutoRead(true);
    }
  }

  /**
   * Lets the other site close its own connection. Closing it here, with its bytes unread, would
   * reset it, and could take this site's last message with it.
   */
  @Override
  public void channelInactive(ChannelHandlerContext context) {
    if (other.isActive()) {
      other.config().setAutoRead(true);
      other
          .writeAndFlush(Unpooled.EMPTY_BUFFER)
          .addListener(written -> ((DuplexChannel) other).shutdownOutput());
      var deadline =
          other.eventLoop().schedule(() -> other.close(), LINGER_SECONDS, TimeUnit.SECONDS);
      other.closeFuture().addListener(closed -> deadline.cancel(false));
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof IdleStateEvent) {
      context.close();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }
}
