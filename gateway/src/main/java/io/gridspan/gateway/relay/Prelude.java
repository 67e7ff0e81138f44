package io.gridspan.gateway.relay;

import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.DecoderException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Either end of a connection to a relay, until it is paired. It then leaves the pipeline, and the
 * handlers behind it get the bytes that it had read too far.
 */
abstract class Prelude extends ByteToMessageDecoder {
  final Channel channel;
  private boolean over;

  Prelude(Channel channel) {
    this.channel = channel;
  }

  abstract void onMessage(RelayMessage message);

  /** Called at most once, with no cause if the other end simply closed the connection. */
  abstract void onBroken(@Nullable Throwable cause);

  static ProtocolException outOfTurn() {
    return new ProtocolException("a message out of turn");
  }

  final ChannelFuture send(RelayMessage message) {
    return channel.writeAndFlush(RelayFrames.encode(message));
  }

  /** Ignores whatever else happens on the connection. */
  final void stopListening() {
    over = true;
  }

  final void leavePipeline() {
    // A write that failed may have closed the channel, and emptied its pipeline.
    if (channel.pipeline().context(this) != null) {
      channel.pipeline().remove(this);
    }
  }

  @Override
  protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (over) {
      in.skipBytes(in.readableBytes());
      return;
    }
    RelayMessage message = RelayFrames.decode(in);
    if (message != null) {
      onMessage(message);
    }
  }

  @Override
  public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    end(cause instanceof DecoderException && cause.getCause() != null ? cause.getCause() : cause);
  }

  @Override
  public final void channelInactive(ChannelHandlerContext context) throws Exception {
    end(null);
    super.channelInactive(context);
  }

  private void end(@Nullable Throwable cause) {
    if (!over) {
      over = true;
      onBroken(cause);
    }
    channel.close();
  }
}
