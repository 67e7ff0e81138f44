package io.gridspan.gateway.net;

import io.gridspan.core.job.Address;
import io.gridspan.core.proxy.ProxySettings;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerDomainSocketChannel;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;

/** A gateway's one thread and the sockets on it, so that no frame changes threads. */
public final class Network implements Timer, AutoCloseable {
  private final boolean epoll;
  private final EventLoopGroup group;
  private final EventLoop loop;
  private final Caller caller;
  private final List<Channel> listeners = new CopyOnWriteArrayList<>();

  public Network(String name, boolean preferEpoll) {
    this(name, preferEpoll, ProxySettings.NONE);
  }

  /** Uses NIO where native epoll is not wanted or cannot be loaded. */
  public Network(String name, boolean preferEpoll, ProxySettings proxies) {
    epoll = preferEpoll && Epoll.isAvailable();
    group =
        new MultiThreadIoEventLoopGroup(
            1,
            new DefaultThreadFactory("gateway-" + name, true),
            epoll
                ? EpollIoHandler.newFactory(0, () -> new BriefPolling(System::nanoTime))
                : NioIoHandler.newFactory());
    loop = group.next();
    caller = new Caller(this, proxies);
  }

  public boolean usesEpoll() {
    return epoll;
  }

  public void execute(Runnable task) {
    loop.execute(task);
  }

  @Override
  public void after(Duration delay, Runnable task) {
    loop.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** Returns the port that was bound. Not to be called on the network's own thread. */
  public int listen(InetSocketAddress address, Consumer<Channel> onAccept) throws IOException {
    ServerBootstrap bootstrap =
        new ServerBootstrap()
            .channel(epoll ? EpollServerSocketChannel.class : NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childOption(ChannelOption.TCP_NODELAY, true);
    return ((InetSocketAddress) bind(bootstrap, address, onAccept).localAddress()).getPort();
  }

  /** Listens on a Unix socket. Not to be called on the network's own thread. */
  public void listen(Path socket, Consumer<Channel> onAccept) throws IOException {
    ServerBootstrap bootstrap =
        new ServerBootstrap()
            .channel(
                epoll ? EpollServerDomainSocketChannel.class : NioServerDomainSocketChannel.class)
            // Unix sockets do not tune themselves. The kernel lowers this to what it allows.
            .childOption(ChannelOption.SO_SNDBUF, 4 << 20);
    bind(
        bootstrap,
        epoll ? new DomainSocketAddress(socket.toString()) : UnixDomainSocketAddress.of(socket),
        onAccept);
  }

  public Caller caller() {
    return caller;
  }

  public ChannelFuture connect(
      InetSocketAddress address, Duration timeout, Consumer<Channel> onCreate) {
    return new Bootstrap()
        .group(loop)
        .channel(epoll ? EpollSocketChannel.class : NioSocketChannel.class)
        .option(ChannelOption.TCP_NODELAY, true)
        .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) timeout.toMillis())
        .handler(new Initializer(onCreate))
        .connect(address);
  }

  /** Where to listen so that others can call this address. */
  public static InetSocketAddress toBind(Address address) throws IOException {
    InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
    if (resolved.isUnresolved()) {
      throw new IOException("unknown host");
    }
    // Debian maps a host's own name to 127.0.1.1, where no other site could reach it.
    boolean ownName =
        resolved.getAddress().getHostAddress().equals("127.0.1.1")
            && !NetUtil.isValidIpV4Address(address.host());
    return ownName ? new InetSocketAddress(address.port()) : resolved;
  }

  /** Makes an idle TCP connection fail 30 s after its other end has vanished. */
  public static void probeWhenIdle(Channel channel) {
    ChannelConfig config = channel.config();
    config.setOption(ChannelOption.SO_KEEPALIVE, true);
    boolean isEpoll = channel instanceof EpollSocketChannel;
    config.setOption(
        isEpoll
            ? EpollChannelOption.TCP_KEEPIDLE
            : NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE),
        10);
    config.setOption(
        isEpoll
            ? EpollChannelOption.TCP_KEEPINTVL
            : NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL),
        5);
    config.setOption(
        isEpoll
            ? EpollChannelOption.TCP_KEEPCNT
            : NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT),
        4);
  }

  /** The system's words for a socket error, without the name of the call that Netty adds. */
  public static String describe(Throwable error) {
    String message = error.getMessage();
    return message == null
        ? error.getClass().getSimpleName()
        : message.replaceFirst("^.*failed[^:]*: ", "").replaceFirst(": \\S*/\\S+$", "");
  }

  /** Closes every socket and ends the thread. */
  @Override
  public void close() {
    for (Channel listener : listeners) {
      listener.close();
    }
    group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly(2, TimeUnit.SECONDS);
  }

  private Channel bind(ServerBootstrap bootstrap, SocketAddress address, Consumer<Channel> onAccept)
      throws IOException {
    ChannelFuture bound =
        bootstrap
            .group(loop)
            .option(ChannelOption.ALLOCATOR, PooledByteBufAllocator.DEFAULT)
            .childHandler(new Initializer(onAccept))
            .bind(address)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(describe(bound.cause()), bound.cause());
    }
    listeners.add(bound.channel());
    return bound.channel();
  }

  private static final class Initializer extends ChannelInitializer<Channel> {
    private final Consumer<Channel> setUp;

    Initializer(Consumer<Channel> setUp) {
      this.setUp = setUp;
    }

    @Override
    protected void initChannel(Channel channel) {
      channel.config().setAllocator(PooledByteBufAllocator.DEFAULT);
      setUp.accept(channel);
    }
  }
}
