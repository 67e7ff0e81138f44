package io.gridspan.agents.client;

import io.gridspan.agents.http.Refusal;
import io.gridspan.core.api.JobRequest.FileRequest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** The files of one request. None stays at the portal if that is refused. */
final class UploadBatch {
  /** A folder of small files would otherwise cost a round trip each. */
  private static final int UPLOADS_AT_ONCE = 4;

  /** A server that refuses a larger body hangs up on it, and its reason is lost. */
  private static final long ASK_FIRST_BYTES = 1 << 20;

  private final UploadApi api;
  private final List<Upload> uploads;
  private final long bytes;

  /** The request that uses the uploads up, which it gets in the order of the files. */
  interface Use<T> {
    T send(List<FileRequest> sent) throws IOException;
  }

  UploadBatch(Requests requests, List<JobFiles.Entry> files) {
    api = new UploadApi(requests);
    uploads = files.stream().map(Upload::new).toList();
    bytes = uploads.stream().mapToLong(Upload::size).sum();
  }

  /** Whether it pays to ask first what the portal would refuse. */
  boolean isLarge() {
    return bytes > ASK_FIRST_BYTES;
  }

  void checkQuota() throws IOException {
    long room = api.roomInQuota();
    if (bytes > room) {
      throw new IOException(
          ("the files have %,d bytes, and your quota has room for %,d; delete old jobs or traces,"
                  + " or ask an administrator for more")
              .formatted(bytes, Math.max(room, 0)));
    }
  }

  <T> T sendFor(Use<T> use) throws IOException, InterruptedException {
    List<FileRequest> sent;
    try {
      sent = sendAll();
    } catch (IOException | LocalFailure e) {
      withdraw();
      throw e;
    }
    try {
      return use.send(sent);
    } catch (Refusal e) {
      withdraw();
      throw e;
    }
  }

  private List<FileRequest> sendAll() throws IOException, InterruptedException {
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

  private void withdraw() {
    try {
      for (Upload upload : uploads) {
        upload.withdraw(api);
      }
    } catch (IOException e) {
      // The first failure is the one to tell. The portal drops unused uploads after a day.
    }
  }
}
