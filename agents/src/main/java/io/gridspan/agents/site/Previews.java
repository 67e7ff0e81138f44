package io.gridspan.agents.site;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.gridspan.agents.http.PortalClient;
import io.gridspan.agents.http.Refusal;
import io.gridspan.agents.spool.Baseline;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.job.Preview;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** At rank 0's site, sends preview.png as a result whenever the running job has changed it. */
final class Previews {
  private static final Duration PAUSE = Duration.ofSeconds(1);
  private static final Path NAME = Path.of(Preview.PATH);

  private final AgentApi api;
  private final PartFolder folder;
  private long nextNs = System.nanoTime();
  private String sent = "";
  private @Nullable Boolean hasRankZero;
  private @Nullable Baseline baseline;

  Previews(AgentApi api, PartFolder folder) {
    this.api = api;
    this.folder = folder;
  }

  /**
   * Never fails, since the job's output matters more, and the last picture goes with the results.
   */
  void sendIfChanged() {
    if (System.nanoTime() - nextNs < 0) {
      return;
    }
    try {
      Path file = folder.work().resolve(NAME);
      BasicFileAttributes about =
          Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
      String version = about.fileKey() + " " + about.size() + " " + about.lastModifiedTime();
      if (!version.equals(sent) && isWanted(about)) {
        send(read(file));
        sent = version;
      }
    } catch (IOException absentOrAway) {
      // The next look tries again.
    }
    nextNs = System.nanoTime() + PAUSE.toNanos();
  }

  private boolean isWanted(BasicFileAttributes about) throws IOException {
    if (hasRankZero == null) {
      hasRankZero = folder.assignment().read().orElseThrow(IOException::new).task().hasRankZero();
    }
    if (!hasRankZero || !about.isRegularFile() || about.size() > Preview.MAX_BYTES) {
      return false;
    }
    if (baseline == null) {
      baseline = Baseline.read(folder.baseline());
    }
    return !baseline.holds(NAME, about);
  }

  private static byte[] read(Path file) throws IOException {
    // The job may just have put a pipe here, and opening that only to read would wait for ever.
    try (FileChannel in =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE, NOFOLLOW_LINKS)) {
      ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(in.size(), Preview.MAX_BYTES));
      while (bytes.hasRemaining()) {
        if (in.read(bytes, bytes.position()) < 0) {
          throw new EOFException("it shrank while it was read");
        }
      }
      return bytes.array();
    }
  }

  private void send(byte[] picture) throws IOException {
    try {
      if (picture.length > 0) {
        api.result(
            folder.id(),
            Preview.PATH,
            false,
            PortalClient.Body.bytes(picture.length, out -> out.write(picture)));
      }
    } catch (Refusal e) {
      // One that does not fit in the quota is not offered again.
      if (Refusal.mayPassAtKnownAddress(e)) {
        throw e;
      }
    }
  }
}
