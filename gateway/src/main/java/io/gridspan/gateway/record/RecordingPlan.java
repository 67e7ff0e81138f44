package io.gridspan.gateway.record;

import io.gridspan.gateway.archive.Spool;
import io.gridspan.gateway.link.Terms;
import java.util.Optional;

/**
 * Whether a job is recorded, and where.
 *
 * @param home the index of the site that keeps the records, or {@link Terms#NOT_RECORDED}
 * @param spool present in the process that runs that site
 */
public record RecordingPlan(int home, Optional<Spool> spool) {
  public static final RecordingPlan NONE = new RecordingPlan(Terms.NOT_RECORDED, Optional.empty());
}
