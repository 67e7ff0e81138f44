package io.gridspan.gateway.net;

import io.netty.channel.Channel;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Calls one address directly, and through a proxy that nobody chose for it only while the direct
 * way seems closed. Once the host has answered directly, if only to refuse, the proxy is left alone
 * for good: a site that is late, or an outage, must not move a link onto a slow web proxy.
 */
final class TwoWays {
  /** Allows for one lost SYN, which is repeated after a second. */
  static final Duration HEAD_START = Duration.ofSeconds(2);

  /** Callers repeat several times a second, and each try is a line in the proxy's log. */
  static final Duration REST_AFTER_FAILURE = Duration.ofSeconds(2);

  private final Timer timer;
  private boolean hostAnswers;
  private boolean proxyWorks;
  private @Nullable String recentProxyError;

  TwoWays(Timer timer) {
    this.timer = timer;
  }

  /** Each way makes one call, and reports to the events that it is given. */
  void call(Consumer<Caller.Events> direct, Consumer<Caller.Events> proxied, Caller.Events events) {
    Race race = new Race(proxied, events);
    direct.accept(race.new Direct());
    if (proxyWorks) {
      race.tryProxy();
    } else if (!hostAnswers) {
      timer.after(HEAD_START, race::tryProxy);
    }
  }

  /** One call. The first connection wins, and a later one is closed. */
  private final class Race {
    private final Consumer<Caller.Events> proxied;
    private final Caller.Events events;
    private boolean over;
    private boolean proxyTried;
    private @Nullable String directError;
    private @Nullable String proxyError;

    Race(Consumer<Caller.Events> proxied, Caller.Events events) {
      this.proxied = proxied;
      this.events = events;
    }

    void tryProxy() {
      if (!over && !proxyTried && !hostAnswers) {
        proxyTried = true;
        proxyError = recentProxyError;
        if (proxyError == null) {
          proxied.accept(new Proxied());
        }
      }
    }

    private void win(Channel channel) {
      if (over) {
        channel.close();
      } else {
        over = true;
        events.onConnected(channel);
      }
    }

    private void failIfBothHave() {
      if (!over && directError != null && (!proxyTried || proxyError != null)) {
        over = true;
        events.onFailed(proxyTried ? directError + ", and " + proxyError : directError);
      }
    }

    private final class Direct implements Caller.Events {
      @Override
      public void onConnected(Channel channel) {
        hostAnswers = true;
        win(channel);
      }

      @Override
      public void onFailed(String error) {
        // Where the proxy has got through, a refusal is a firewall's.
        hostAnswers |= !proxyWorks && error.contains("refused");
        directError = error;
        tryProxy();
        failIfBothHave();
      }
    }

    private final class Proxied implements Caller.Events {
      @Override
      public void onConnected(Channel channel) {
        proxyWorks = true;
        win(channel);
      }

      @Override
      public void onFailed(String error) {
        proxyError = error;
        recentProxyError = error;
        timer.after(REST_AFTER_FAILURE, () -> recentProxyError = null);
        failIfBothHave();
      }
    }
  }
}
