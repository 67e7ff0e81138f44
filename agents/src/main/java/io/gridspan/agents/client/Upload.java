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
import org.jspecify.annotations.Nullable;

/** Sends one file, and checks that the portal has stored what was read. */
final class Upload {
  private final JobFiles.Entry entry;
  private final Path source;
  private final long size;
  private Checksum sent = new Checksum();
  private volatile @Nullable UploadView stored;

  Upload(JobFiles.Entry entry) {
    this.entry = entry;
    source = entry.source();
    size = locally(() -> Files.size(source));
  }

  long size() {
    return size;
  }

  FileRequest send(UploadApi api) throws IOException {
    UploadView answer;
    try {
      answer = api.upload(Body.bytes(size, this::writeTo));
    } catch (Refusal no) {
      throw new IOException("cannot send " + entry.path() + ": " + no.getMessage(), no);
    }
    stored = answer;
    if (!sent.is(answer.sha256())) {
      throw new IOException(entry.path() + " was damaged on its way to the portal; try again");
    }
    return new FileRequest(answer.id(), entry.path(), entry.executable(), entry.packed());
  }

  /** Gives the room that it takes at the portal back to the user's quota. */
  void withdraw(UploadApi api) throws IOException {
    UploadView answer = stored;
    if (answer != null) {
      api.discard(answer);
    }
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
