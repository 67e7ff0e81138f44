package io.gridspan.gateway.link;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;

/** Stands between TLS and the socket, and counts the bytes that pass. */
final class WireCounter extends ChannelDuplexHandler {
  private Traffic sent = new Traffic();
  private Traffic received = new Traffic();

  /** The handshake has shown whose they are. */
  void countInto(Tally tally) {
    tally.sent.countWire(sent.wireBytes());
    tally.received.countWire(received.wireBytes());
    sent = tally.sent;
    received = tally.received;
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    received.countWire(((ByteBuf) bytes).readableBytes());
    context.fireChannelRead(bytes);
  }

  @Override
  public void write(ChannelHandlerContext context, Object bytes, ChannelPromise promise) {
    sent.countWire(((ByteBuf) bytes).readableBytes());
    context.write(bytes, promise);
  }
}
