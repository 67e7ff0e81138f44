package io.gridspan.agents.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.core.job.Address;
import io.gridspan.core.proxy.Proxy;
import io.gridspan.gateway.net.Caller;
import io.gridspan.gateway.net.Network;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP proxy on loopback that leads to one portal through the real proxy, whatever it is asked
 * for. Java's WebSocket client has no SOCKS, and both its clients send a password for a tunnel only
 * by settings of the whole JVM.
 */
final class Bridge {
  /** Shorter than the clients' own limits, so that they learn the cause. */
  private static final Duration CALL_LIMIT = Duration.ofSeconds(8);

  private static final Duration HEAD_LIMIT = Duration.ofSeconds(10);
  private static final int MAX_HEAD_BYTES = 16 * 1024;
  private static final int MAX_CONNECTIONS = 1024;

  /** They last as long as the process, which has one portal. */
  private static final Map<Route, Bridge> OPEN = new HashMap<>();

  private record Route(Address portal, Proxy proxy) {}

  private record Failure(String message, long atNs) {}

  private final Route route;
  private final Network network = new Network("proxy", false);
  private final InetSocketAddress address;
  private int connections;
  private volatile @Nullable Failure lastFailure;

  private Bridge(Route route) throws IOException {
    this.route = route;
    InetAddress loopback = InetAddress.getLoopbackAddress();
    int port = network.listen(new InetSocketAddress(loopback, 0), this::accept);
    address = new InetSocketAddress(loopback, port);
  }

  static synchronized Bridge to(Address portal, Proxy proxy) throws IOException {
    Route route = new Route(portal, proxy);
    Bridge bridge = OPEN.get(route);
    if (bridge == null) {
      bridge = new Bridge(route);
      OPEN.put(route, bridge);
    }
    return bridge;
  }

  InetSocketAddress address() {
    return address;
  }

  /** Why a call has failed since this {@link System#nanoTime}. Its client sees only a close. */
  Optional<String> failureSince(long startNs) {
    return Optional.ofNullable(lastFailure)
        .filter(failure -> failure.atNs() - startNs >= 0)
        .map(Failure::message);
  }

  private void accept(Channel client) {
    if (connections == MAX_CONNECTIONS) {
      client.close();
      return;
    }
    connections++;
    client.closeFuture().addListener(closed -> connections--);
    client.pipeline().addLast(new Opening(client));
  }

  /** Holds a client's first request until there is a way to the portal. */
  private final class Opening extends ByteToMessageDecoder implements Caller.Events {
    private final Channel client;
    private boolean calling;
    private boolean wantsTunnel;

    Opening(Channel client) {
      this.client = client;
      network.after(HEAD_LIMIT, this::closeUnlessCalling);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
      if (calling) {
        return;
      }
      String head =
          in.toString(in.readerIndex(), Math.min(in.readableBytes(), MAX_HEAD_BYTES), ISO_8859_1);
      int end = head.indexOf("\r\n\r\n");
      if (end >= 0) {
        calling = true;
        // Any other request goes on as it is, since a server must accept a whole URL in it.
        wantsTunnel = head.startsWith("CONNECT ");
        in.skipBytes(wantsTunnel ? end + 4 : 0);
        client.config().setAutoRead(false);
        network.caller().callThrough(route.proxy(), route.portal(), CALL_LIMIT, this);
      } else if (head.length() == MAX_HEAD_BYTES) {
        client.close();
      }
    }

    /** The decoder would read on, and so collect a whole upload. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {}

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      client.close();
    }

    @Override
    public void onConnected(Channel portal) {
      if (!client.isOpen()) {
        portal.close();
        return;
      }
      if (wantsTunnel) {
        client.writeAndFlush(Unpooled.copiedBuffer("HTTP/1.1 200 OK\r\n\r\n", ISO_8859_1));
      }
      client.config().setAutoRead(true);
      portal.pipeline().addLast(new Pipe(client));
      client.pipeline().addLast(new Pipe(portal)).remove(this);
    }

    @Override
    public void onFailed(String error) {
      lastFailure = new Failure(error, System.nanoTime());
      client.close();
    }

    private void closeUnlessCalling() {
      if (!calling) {
        client.close();
      }
    }
  }

  /** Passes on what one side sends, no faster than the other takes it. */
  private static final class Pipe extends ChannelInboundHandlerAdapter {
    private final Channel other;

    Pipe(Channel other) {
      this.other = other;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
      other.writeAndFlush(bytes);
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
      other.config().setAutoRead(context.channel().isWritable());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
      other.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
