package io.gridspan.gateway.link;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.RelayRoute;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.wire.Endpoints;
import java.time.Duration;
import java.util.Optional;

/**
 * How one site makes its links.
 *
 * @param self this site's index
 * @param run the name that tells this run from others with the same key
 * @param patience how long to wait for the other sites to appear
 * @param silence how long a link may be down or silent before its site counts as lost
 * @param elastic whether portable nodes may join
 * @param recordedAt the index of the site that keeps the trace, or {@link Terms#NOT_RECORDED}
 * @param separate whether each site has an MPI_COMM_WORLD of its own, and may come and go
 */
public record LinkSettings(
    Placement placement,
    Optional<RelayRoute> relay,
    int self,
    String run,
    boolean compress,
    Duration patience,
    Duration silence,
    boolean elastic,
    int recordedAt,
    boolean separate) {

  public Sites sites() {
    return placement.sites();
  }

  public Endpoints newEndpoints() {
    Endpoints endpoints =
        new Endpoints(placement, separate ? Endpoints.OWN_WORLD : Endpoints.LOSS_ENDS_JOB);
    if (elastic) {
      endpoints.allowGuests();
    }
    return endpoints;
  }

  public boolean isRecorded() {
    return recordedAt != Terms.NOT_RECORDED;
  }

  public String name() {
    return sites().name(self);
  }
}
