package io.gridspan.portal.probes;

import io.gridspan.core.Texts;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.Sites;
import io.gridspan.core.probe.ProbeProgram;
import java.util.List;

/**
 * A probe to take.
 *
 * @param seconds the time for measuring a wide area; 0 for a minute
 * @param viaRelay as for a job
 */
public record ProbeRequest(List<JobRequest.SiteRequest> sites, int seconds, List<String> viaRelay) {
  public ProbeRequest {
    sites = Texts.list(sites, "the list of sites", Sites.MAX_SITES);
    Texts.require(!sites.isEmpty(), "choose the sites to probe");
    seconds = seconds == 0 ? ProbeProgram.DEFAULT_SECONDS : seconds;
  }
}
