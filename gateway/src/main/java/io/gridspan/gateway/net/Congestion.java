package io.gridspan.gateway.net;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.channel.Channel;
import io.netty.channel.ChannelException;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.IntegerUnixChannelOption;
import io.netty.channel.unix.RawUnixChannelOption;
import java.nio.ByteBuffer;

/** What an unprivileged process can set on a TCP connection that crosses the wide area. */
public final class Congestion {
  /** The one algorithm of Linux's that keeps its speed over a pause. */
  private static final String BBR = "bbr";

  private static final String WANTED = System.getenv().getOrDefault("GRIDSPAN_CONGESTION", BBR);
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_CONGESTION = 13;
  private static final int NAME_BYTES = 16;
  private static final RawUnixChannelOption ALGORITHM =
      new RawUnixChannelOption("TCP_CONGESTION", IPPROTO_TCP, TCP_CONGESTION, NAME_BYTES);

  private static final int SOL_SOCKET = 1;
  private static final int SO_MAX_PACING_RATE = 47;
  private static final int UNLIMITED = -1;
  private static final IntegerUnixChannelOption MAX_PACE =
      new IntegerUnixChannelOption("SO_MAX_PACING_RATE", SOL_SOCKET, SO_MAX_PACING_RATE);

  /** Milliseconds' worth on a short path, and on each stream of a long one. */
  private static final long UNSENT_BYTES = 512 * 1024;

  private static final long UNSENT_BYTES_IF_LONG = 128 * 1024;

  private Congestion() {}

  /**
   * Keeps the backlog in the gateway, where a small frame can pass it and it can be compressed.
   * SO_SNDBUF is left alone, since setting it turns the kernel's tuning off.
   */
  public static void limitUnsentBytes(Channel channel, boolean longPath) {
    if (channel instanceof EpollSocketChannel && channel.isActive()) {
      long bytes = longPath ? UNSENT_BYTES_IF_LONG : UNSENT_BYTES;
      channel.config().setOption(EpollChannelOption.TCP_NOTSENT_LOWAT, bytes);
    }
  }

  /** Has the kernel send no faster than this; 0 lifts the limit. */
  public static void limitPace(Channel channel, long bytesPerSecond) {
    if (channel instanceof EpollSocketChannel && channel.isActive()) {
      boolean limited = bytesPerSecond > 0 && bytesPerSecond <= Integer.MAX_VALUE;
      channel.config().setOption(MAX_PACE, limited ? (int) bytesPerSecond : UNLIMITED);
    }
  }

  /** The segments that TCP now lets the connection have in flight, or a great many if unknown. */
  public static long windowSegments(Channel channel) {
    return channel instanceof EpollSocketChannel socket && channel.isActive()
        ? socket.tcpInfo().sndCwnd()
        : Long.MAX_VALUE;
  }

  /** TCP's smoothed round trip, to which busy programs add nothing; 0 if unknown. */
  public static long roundTripNs(Channel channel) {
    return channel instanceof EpollSocketChannel socket && channel.isActive()
        ? socket.tcpInfo().rtt() * 1000
        : 0;
  }

  /** Asks for the wanted algorithm. Returns whether the connection then keeps its speed. */
  public static boolean choose(Channel channel) {
    if (!(channel instanceof EpollSocketChannel) || !channel.isActive()) {
      return false;
    }
    byte[] name = WANTED.getBytes(US_ASCII);
    ByteBuffer value = ByteBuffer.allocate(NAME_BYTES);
    value.put(0, name, 0, Math.min(name.length, NAME_BYTES - 1));
    try {
      channel.config().setOption(ALGORITHM, value);
      return WANTED.startsWith(BBR);
    } catch (ChannelException notLoadedOrNotAllowed) {
      return false;
    }
  }
}
