package io.gridspan.agents.client;

import io.gridspan.agents.http.Refusal;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobRequest.FileRequest;
import io.gridspan.core.api.JobView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A job that is ready to be sent.
 *
 * @param request without its files
 */
public record Submission(JobRequest request, List<JobFiles.Entry> files) {
  /** A folder of small files would otherwise cost a round trip each. */
  private static final int UPLOADS_AT_ONCE = 4;

  /** A server that refuses a larger body hangs up on it, and its reason is lost. */
  private static final long ASK_FIRST_BYTES = 1 << 20;

  /** Leaves no upload behind if the job is refused. */
  public JobView send(JobApi api) throws IOException, InterruptedException {
    List<Upload> uploads = files.stream().map(Upload::new).toList();
    long bytes = uploads.stream().mapToLong(Upload::size).sum();
    if (bytes > ASK_FIRST_BYTES) {
      askFirst(api, bytes);
    }
    List<FileRequest> sent;
    try {
      sent = sendAll(api, uploads);
    } catch (IOException | LocalFailure e) {
      withdraw(api, uploads);
      throw e;
    }
    try {
      return api.submit(request.withFiles(sent));
    } catch (Refusal e) {
      withdraw(api, uploads);
      throw e;
    }
  }

  private void askFirst(JobApi api, long bytes) throws IOException {
    long room = api.roomInQuota();
    if (bytes > room) {
      throw new IOException(
          ("the files have %,d bytes, and your quota has room for %,d; delete old jobs, or ask an"
                  + " administrator for more")
              .formatted(bytes, Math.max(room, 0)));
    }
    for (JobRequest.SiteRequest site : request.sites()) {
      api.requireSite(site.site());
    }
  }

  private static List<FileRequest> sendAll(JobApi api, List<Upload> uploads)
      throws IOException, InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(UPLOADS_AT_ONCE);
    try {
      List<Future<FileRequest>> pending = new ArrayList<>();
      for (Upload upload : uploads) {
        pending.add(threads.submit(() -> upload.send(api)));
      }
      List<FileRequest> sent = new ArrayList<>();
      for (Future<FileRequest> next : pending) {
        sent.add(next.get());
      }
      return sent;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof LocalFailure failure) {
        throw failure;
      }
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } finally {
      threads.shutdownNow();
      // Those that are nearly there can then be withdrawn too.
      threads.awaitTermination(5, TimeUnit.SECONDS);
    }
  }

  private static void withdraw(JobApi api, List<Upload> uploads) {
    try {
      for (Upload upload : uploads) {
        upload.withdraw(api);
      }
    } catch (IOException e) {
      // The first failure is the one to tell. The portal drops unused uploads after a day.
    }
  }
}
