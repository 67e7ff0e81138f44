package io.gridspan.agents.client;

import io.gridspan.agents.http.PortalClient.Body;
import io.gridspan.core.api.UploadView;
import java.io.IOException;

/** The portal's requests about uploads, from which jobs and traces are made. */
final class UploadApi {
  private static final String UPLOADS = "/api/v1/uploads";

  private final Requests requests;

  private record Account(long quotaBytes, long usedBytes) {}

  UploadApi(Requests requests) {
    this.requests = requests;
  }

  UploadView upload(Body body) throws IOException {
    return requests.call("POST", UPLOADS, body, UploadView.class);
  }

  void discard(UploadView upload) throws IOException {
    requests.sendWithoutRetry("DELETE", UPLOADS + "/" + upload.id(), null);
  }

  long roomInQuota() throws IOException {
    Account account = requests.get("/api/v1/me", Account.class);
    return account.quotaBytes() - account.usedBytes();
  }
}
