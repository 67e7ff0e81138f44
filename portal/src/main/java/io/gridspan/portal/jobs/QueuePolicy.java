package io.gridspan.portal.jobs;

import io.gridspan.portal.sites.SiteLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One pass over the queue, oldest job first. A job takes its places at all its sites at once, so
 * two jobs never wait for each other at their barriers. A job that lacks only a free place holds
 * one at each of its other sites, so smaller jobs cannot starve it. One that waits for an offline
 * site, or for its owner's other jobs, holds up nobody.
 */
final class QueuePolicy {
  private final Map<Long, Integer> atSite = new HashMap<>();
  private final Map<Share, Integer> ofUser = new HashMap<>();

  /** A site, as far as the queue cares. */
  record Place(long id, String name, boolean online, SiteLimits limits) {}

  private record Share(long site, long user) {}

  /** Counts a part that has left the queue and has not ended. */
  void occupy(long site, long user) {
    atSite.merge(site, 1, Integer::sum);
    ofUser.merge(new Share(site, user), 1, Integer::sum);
  }

  /** Returns what the next job waits for; if nothing, it counts as started. */
  Optional<String> consider(long user, List<Place> places) {
    for (Place place : places) {
      if (!place.online()) {
        return Optional.of("waiting for site " + place.name() + ", which is offline");
      }
      int most = place.limits().jobsPerUser();
      if (ofUser.getOrDefault(new Share(place.id(), user), 0) >= most) {
        return Optional.of(
            "waiting for your other jobs at site %s, which takes %d of a user at a time"
                .formatted(place.name(), most));
      }
    }
    Optional<String> full =
        places.stream()
            .filter(place -> atSite.getOrDefault(place.id(), 0) >= place.limits().jobs())
            .findFirst()
            .map(place -> "waiting for earlier jobs at site " + place.name());
    places.forEach(place -> occupy(place.id(), user));
    return full;
  }
}
