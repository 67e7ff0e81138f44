package io.gridspan.agents.client;

import io.gridspan.agents.http.PortalClient.Body;
import io.gridspan.agents.http.Refusal;
import io.gridspan.core.api.JobRequest.FileRequest;
import io.gridspan.core.api.UploadView;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Sends a job's files, and checks that the portal has stored what was read. */
public final class Uploads {
  /** A folder of small files would otherwise cost a round trip each. */
  private static final int AT_ONCE = 4;

  private Uploads() {}

  public static List<FileRequest> send(JobApi api, List<JobFiles.Entry> entries)
      throws IOException, InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    try {
      List<Future<FileRequest>> pending = new ArrayList<>();
      for (JobFiles.Entry entry : entries) {
        pending.add(threads.submit(() -> new Transfer(entry).send(api)));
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
    }
  }

  private static final class Transfer {
    private final JobFiles.Entry entry;
    private final Path source;
    private final long size;
    private Checksum sent = new Checksum();

    Transfer(JobFiles.Entry entry) {
      this.entry = entry;
      source = entry.source();
      size = locally(() -> Files.size(source));
    }

    FileRequest send(JobApi api) throws IOException {
      UploadView stored;
      try {
        stored = api.upload(Body.bytes(size, this::writeTo));
      } catch (Refusal no) {
        throw new IOException("cannot send " + entry.path() + ": " + no.getMessage(), no);
      }
      if (!sent.is(stored.sha256())) {
        throw new IOException(entry.path() + " was damaged on its way to the portal; try again");
      }
      return new FileRequest(stored.id(), entry.path(), entry.executable(), entry.packed());
    }

    private void writeTo(OutputStream out) throws IOException {
      sent = new Checksum();
      byte[] buffer = new byte[1 << 16];
      try (InputStream in = locally(() -> Files.newInputStream(source))) {
        int count;
        while ((count = locally(() -> in.read(buffer))) > 0 && sent.bytes() + count <= size) {
          out.write(buffer, 0, count);
          sent.add(buffer, count);
        }
        if (count > 0 || sent.bytes() < size) {
          throw new LocalFailure(source + " changed while it was being sent; try again");
        }
      }
    }

    private <T> T locally(Retries.Request<T> step) {
      try {
        return step.send();
      } catch (IOException e) {
        throw new LocalFailure("read", source, e);
      }
    }
  }
}
