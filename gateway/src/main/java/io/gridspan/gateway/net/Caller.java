package io.gridspan.gateway.net;

import io.gridspan.core.job.Address;
import io.gridspan.core.proxy.Proxy;
import io.gridspan.core.proxy.ProxySettings;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Makes a gateway's outgoing connections, directly or through a proxy. */
public final class Caller {
  /** How a call ends. Exactly one of these is called, on the network's thread. */
  public interface Events {
    /** Handlers that are added to the channel now see every byte from the address. */
    void onConnected(Channel channel);

    void onFailed(String error);
  }

  private final Network network;
  private final ProxySettings proxies;
  private final Map<Address, TwoWays> undecided = new ConcurrentHashMap<>();

  Caller(Network network, ProxySettings proxies) {
    this.network = network;
    this.proxies = proxies;
  }

  public void call(Address address, Duration timeout, Events events) {
    Optional<Proxy> chosen = proxies.chosenFor(address.host());
    if (chosen.isPresent()) {
      callThrough(chosen.get(), address, timeout, events);
      return;
    }
    Optional<Proxy> fallback = proxies.fallbackFor(address.host());
    if (fallback.isEmpty()) {
      callDirectly(address, timeout, events);
      return;
    }
    TwoWays ways = undecided.computeIfAbsent(address, first -> new TwoWays(network));
    network.execute(
        () ->
            ways.call(
                direct -> callDirectly(address, timeout, direct),
                proxied -> callThrough(fallback.get(), address, timeout, proxied),
                events));
  }

  /** Uses this proxy, whatever the settings say. An error names it. */
  public void callThrough(Proxy proxy, Address address, Duration timeout, Events events) {
    Tunnel tunnel = new Tunnel(proxy, address, events);
    resolve(proxy.address(), at -> tunnel.open(network, at, timeout));
  }

  private void callDirectly(Address address, Duration timeout, Events events) {
    resolve(address, target -> connect(target, timeout, events));
  }

  /** A slow name server must not stop the heartbeats of other links. */
  private void resolve(Address address, Consumer<InetSocketAddress> next) {
    CompletableFuture.supplyAsync(
            () -> new InetSocketAddress(address.host(), address.port()), Caller::inNewThread)
        .thenAcceptAsync(next, network::execute);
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
