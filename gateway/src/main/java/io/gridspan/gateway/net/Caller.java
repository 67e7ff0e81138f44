package io.gridspan.gateway.net;

import io.gridspan.core.job.Address;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Makes a gateway's outgoing connections. */
public final class Caller {
  /** How a call ends. Exactly one of these is called, on the network's thread. */
  public interface Events {
    /** Handlers that are added to the channel now see every byte from the address. */
    void onConnected(Channel channel);

    void onFailed(String error);
  }

  private final Network network;

  Caller(Network network) {
    this.network = network;
  }

  public void call(Address address, Duration timeout, Events events) {
    // A slow name server must not stop the heartbeats of other links.
    CompletableFuture.supplyAsync(
            () -> new InetSocketAddress(address.host(), address.port()), Caller::inNewThread)
        .thenAcceptAsync(target -> connect(target, timeout, events), network::execute);
  }

  private static void inNewThread(Runnable task) {
    Thread thread = new Thread(task, "resolver");
    thread.setDaemon(true);
    thread.start();
  }

  private void connect(InetSocketAddress target, Duration timeout, Events events) {
    if (target.isUnresolved()) {
      events.onFailed("unknown host");
      return;
    }
    ChannelFuture connecting = network.connect(target, timeout, channel -> {});
    connecting.addListener(
        done -> {
          if (done.isSuccess()) {
            events.onConnected(connecting.channel());
          } else {
            events.onFailed(Network.describe(done.cause()));
          }
        });
  }
}
