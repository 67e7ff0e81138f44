package io.gridspan.gateway.net;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class TwoWaysTest implements Caller.Events {
  private final Queue<Runnable> timers = new ArrayDeque<>();
  private final TwoWays ways = new TwoWays((delay, task) -> timers.add(task));
  private final Queue<Caller.Events> direct = new ArrayDeque<>();
  private final Queue<Caller.Events> proxied = new ArrayDeque<>();
  private final List<Object> outcomes = new ArrayList<>();
  private final Channel first = new EmbeddedChannel();
  private final Channel second = new EmbeddedChannel();

  @Override
  public void onConnected(Channel channel) {
    outcomes.add(channel);
  }

  @Override
  public void onFailed(String error) {
    outcomes.add(error);
  }

  private void call() {
    ways.call(direct::add, proxied::add, this);
  }

  private void letTimePass() {
    while (!timers.isEmpty()) {
      timers.remove().run();
    }
  }

  @Test
  void aSiteThatIsLateOrAwayIsNeverCalledThroughTheProxy() {
    call();
    direct.remove().onFailed("Connection refused");
    call();
    letTimePass();
    direct.remove().onConnected(first);
    call();
    letTimePass();
    direct.remove().onFailed("No route to host");
    assertThat(proxied).isEmpty();
    assertThat(outcomes).containsExactly("Connection refused", first, "No route to host");
  }

  @Test
  void aProxyThatFailsDoesNotEndASlowDirectCall() {
    call();
    assertThat(proxied).isEmpty();
    letTimePass();
    proxied.remove().onFailed("403");
    direct.remove().onConnected(first);
    assertThat(outcomes).containsExactly(first);
  }

  @Test
  void aProxyThatWorksIsTriedAtOnceUntilTheDirectWayOpens() {
    call();
    direct.remove().onFailed("unknown host");
    proxied.remove().onConnected(first);
    call();
    direct.remove().onConnected(first);
    proxied.remove().onConnected(second);
    assertThat(second.isOpen()).isFalse();
    call();
    letTimePass();
    assertThat(proxied).isEmpty();
    assertThat(outcomes).containsExactly(first, first);
  }

  @Test
  void bothErrorsAreNamedAndAProxyThatFailsGetsARest() {
    call();
    direct.remove().onFailed("unreachable");
    proxied.remove().onFailed("403");
    call();
    direct.remove().onFailed("unreachable");
    assertThat(proxied).isEmpty();
    assertThat(outcomes).containsExactly("unreachable, and 403", "unreachable, and 403");
    letTimePass();
    call();
    direct.remove().onFailed("unreachable");
    assertThat(proxied).hasSize(1);
  }
}
