package io.gridspan.agents.client;

import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobView;
import java.io.IOException;
import java.util.List;

/**
 * A job that is ready to be sent.
 *
 * @param request without its files
 */
public record Submission(JobRequest request, List<JobFiles.Entry> files) {
  /** Leaves no upload behind if the job is refused. */
  public JobView send(JobApi api) throws IOException, InterruptedException {
    UploadBatch batch = new UploadBatch(api.requests(), files);
    if (batch.isLarge()) {
      batch.checkQuota();
      for (JobRequest.SiteRequest site : request.sites()) {
        api.requireSite(site.site());
      }
    }
    return batch.sendFor(sent -> api.submit(request.withFiles(sent)));
  }
}
