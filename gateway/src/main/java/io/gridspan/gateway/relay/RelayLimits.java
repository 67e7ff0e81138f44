package io.gridspan.gateway.relay;

import io.gridspan.core.job.Sites;
import java.time.Duration;

/**
 * What a relay puts up with.
 *
 * @param strangers callers that have not proved a ticket yet
 * @param deadline the time that they have to do so
 * @param connections from this many admitted ones on, only a site that is awaited gets in
 * @param idle how long a link may carry nothing in either direction
 */
public record RelayLimits(
    int strangers, Duration deadline, int connections, int connectionsPerRoom, Duration idle) {
  public static final RelayLimits STANDARD =
      new RelayLimits(
          1024,
          Duration.ofSeconds(10),
          16_384,
          2 * Sites.MAX_SITES * Sites.MAX_SITES,
          Duration.ofHours(1));
}
