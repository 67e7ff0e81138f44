package io.gridspan.gateway.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.Address;
import io.gridspan.core.proxy.Login;
import io.gridspan.core.proxy.Proxy;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.ChannelPromise;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.ProxyConnectionEvent;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.proxy.Socks5ProxyHandler;
import io.netty.util.ReferenceCountUtil;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One call through a proxy. It stands behind Netty's handlers for the handshake, and hands over a
 * channel that is as bare as a direct one, with the bytes that came along with the proxy's answer.
 */
final class Tunnel extends ChannelDuplexHandler {
  private static final int MAX_ANSWER_BYTES = 64 * 1024;

  private final Proxy proxy;
  private final Address target;
  private final Caller.Events events;
  private final List<Object> early = new ArrayList<>();
  private boolean decided;

  Tunnel(Proxy proxy, Address target, Caller.Events events) {
    this.proxy = proxy;
    this.target = target;
    this.events = events;
  }

  void open(Network network, InetSocketAddress at, Duration timeout) {
    if (at.isUnresolved()) {
      report("cannot be reached: unknown host");
      return;
    }
    ChannelFuture connecting =
        network.connect(
            at,
            timeout,
            channel -> channel.pipeline().addLast(new AnswerCheck(), handshake(at), this));
    Channel channel = connecting.channel();
    connecting.addListener(
        done -> {
          if (!done.isSuccess()) {
            fail(channel, "cannot be reached: " + Network.describe(done.cause()));
          }
        });
    network.after(
        timeout,
        () ->
            fail(
                channel,
                channel.isActive()
                    ? "has not connected to %s in %d s".formatted(target, timeout.toSeconds())
                    : "cannot be reached: connection timed out"));
  }

  /** Names the target only here, past the bootstrap, which would look it up. */
  @Override
  public void connect(
      ChannelHandlerContext context, SocketAddress at, SocketAddress local, ChannelPromise done) {
    context.connect(InetSocketAddress.createUnresolved(target.host(), target.port()), local, done);
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof ProxyConnectionEvent && !decided) {
      decided = true;
      // Once the decoders have returned, and before a close is announced.
      context.executor().execute(() -> handOver(context.channel()));
    }
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof ByteBuf && context.channel().isOpen()) {
      early.add(message);
    } else {
      ReferenceCountUtil.release(message);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    fail(context.channel(), ProxyErrors.describe(cause, proxy, target));
    context.close();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    fail(context.channel(), ProxyErrors.hungUp(proxy));
    early.forEach(ReferenceCountUtil::release);
    early.clear();
  }

  private ProxyHandler handshake(InetSocketAddress at) {
    Optional<Login> login = proxy.login();
    ProxyHandler handler;
    if (proxy.kind() == Proxy.Kind.SOCKS5) {
      handler =
          new Socks5ProxyHandler(
              at,
              login.map(given -> asBytes(given.user())).orElse(null),
              login.map(given -> asBytes(given.password())).orElse(null));
    } else {
      handler =
          login
              .map(given -> new HttpProxyHandler(at, given.user(), given.password()))
              .orElseGet(() -> new HttpProxyHandler(at));
    }
    handler.setConnectTimeoutMillis(0);
    return handler;
  }

  /** Netty's SOCKS encoder writes a byte for each character. */
  private static String asBytes(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }

  private void handOver(Channel channel) {
    ChannelPipeline pipeline = channel.pipeline();
    while (pipeline.first() != null) {
      pipeline.removeFirst();
    }
    events.onConnected(channel);
    if (!early.isEmpty()) {
      early.forEach(pipeline::fireChannelRead);
      early.clear();
      pipeline.fireChannelReadComplete();
    }
  }

  private void fail(Channel channel, String problem) {
    if (!decided) {
      report(problem);
      channel.close();
    }
  }

  private void report(String problem) {
    decided = true;
    events.onFailed("the proxy " + proxy + " " + problem);
  }

  /** Tells another kind of server by its first byte, where a decoder would wait for more. */
  private final class AnswerCheck extends ChannelInboundHandlerAdapter {
    private long bytesRead;

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
      ByteBuf bytes = (ByteBuf) message;
      int first = proxy.kind() == Proxy.Kind.HTTP ? 'H' : 5;
      boolean foreign = bytesRead == 0 && bytes.getByte(bytes.readerIndex()) != first;
      if (!decided && (foreign || bytesRead > MAX_ANSWER_BYTES)) {
        bytes.release();
        fail(context.channel(), ProxyErrors.notOfItsKind(proxy));
        return;
      }
      bytesRead += bytes.readableBytes();
      context.fireChannelRead(bytes);
    }
  }
}
