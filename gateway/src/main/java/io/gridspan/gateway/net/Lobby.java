package io.gridspan.gateway.net;

import io.netty.channel.Channel;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.ScheduledFuture;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The connections that have not yet proved who they are. Each has a deadline, and when there are
 * too many the oldest goes, so that idle strangers cannot lock the job's own callers out.
 */
public final class Lobby {
  private final String port;
  private final int capacity;
  private final Duration deadline;
  private final Consumer<String> log;
  private final Map<Channel, ScheduledFuture<?>> waiting = new LinkedHashMap<>();

  /** The port is named as in "dropped a connection to {@code port}". */
  public Lobby(String port, int capacity, Duration deadline, Consumer<String> log) {
    this.port = port;
    this.capacity = capacity;
    this.deadline = deadline;
    this.log = log;
  }

  public void enter(Channel channel) {
    if (waiting.size() >= capacity) {
      drop(waiting.keySet().iterator().next(), "more than " + capacity + " callers were waiting");
    }
    Runnable expire =
        () -> drop(channel, "it did not prove itself within " + deadline.toSeconds() + " s");
    waiting.put(
        channel, channel.eventLoop().schedule(expire, deadline.toNanos(), TimeUnit.NANOSECONDS));
    channel.closeFuture().addListener(closed -> leave(channel));
  }

  /** Returns whether the connection was still waiting. */
  public boolean leave(Channel channel) {
    ScheduledFuture<?> expiry = waiting.remove(channel);
    if (expiry != null) {
      expiry.cancel(false);
    }
    return expiry != null;
  }

  /** Closes a stranger's connection and says why. */
  public void drop(Channel channel, String reason) {
    if (leave(channel)) {
      log.accept("dropped a connection from " + caller(channel) + " to " + port + ": " + reason);
    }
    channel.close();
  }

  public static String caller(Channel channel) {
    return channel.remoteAddress() instanceof InetSocketAddress address
        ? NetUtil.toSocketAddressString(address)
        : "this host";
  }
}
