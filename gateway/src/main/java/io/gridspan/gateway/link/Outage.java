package io.gridspan.gateway.link;

import io.gridspan.core.job.Address;
import java.util.Optional;
import java.util.function.Consumer;

/** Counts the seconds in which nothing comes over a link, tells the user, and gives up in time. */
final class Outage {
  /** Heartbeats go once a second, and one may be late. */
  private static final int UNREMARKABLE_SECONDS = 3;

  /** For the calls that are under way when the network comes back. */
  private static final int GRACE_SECONDS = 5;

  /** A slow path may take this long over one packet. */
  private static final int MIN_STUCK_SECONDS = 60;

  private final String here;
  private final String link;
  private final long limitSeconds;
  private final Consumer<String> log;
  private int silentSeconds;
  private int stuckSeconds;
  private String lastError = "";

  Outage(LinkSettings settings, int site, Optional<Address> relay, Consumer<String> log) {
    this.here = settings.name();
    this.link =
        "the link between sites %s and %s%s"
            .formatted(
                settings.name(),
                settings.sites().name(site),
                relay.map(address -> " through the relay at " + address).orElse(""));
    this.limitSeconds = settings.silence().toSeconds();
    this.log = log;
  }

  void onHeard() {
    int seconds = silentSeconds - 1;
    silentSeconds = 0;
    lastError = "";
    if (seconds > UNREMARKABLE_SECONDS) {
      log.accept(link + " is back after " + seconds + " s");
    }
  }

  boolean hasBegun() {
    return silentSeconds > UNREMARKABLE_SECONDS + 1;
  }

  void onError(String error) {
    lastError = error;
  }

  /** Returns the reason if the link is to be given up. It is stuck if nothing sent has arrived. */
  Optional<String> onSecond(boolean stuck) {
    stuckSeconds = stuck ? stuckSeconds + 1 : 0;
    if (stuckSeconds > Math.max(limitSeconds, MIN_STUCK_SECONDS) + 2 * GRACE_SECONDS) {
      return Optional.of(
          "%s has carried heartbeats but no data for %d s; check the MTU of tunnels on its path"
              .formatted(link, stuckSeconds));
    }
    int seconds = silentSeconds++;
    if (seconds >= limitSeconds + Math.min(limitSeconds, GRACE_SECONDS)) {
      return Optional.of(
          "%s was down for more than %d s (--silence): %s".formatted(link, limitSeconds, cause()));
    }
    if (seconds == UNREMARKABLE_SECONDS + 1) {
      log.accept(
          "site %s is waiting for %s, which is down (%s); it gives up after %d s (--silence)"
              .formatted(here, link, cause(), limitSeconds));
    }
    return Optional.empty();
  }

  private String cause() {
    return lastError.isEmpty() ? "nothing comes over it" : lastError;
  }
}
