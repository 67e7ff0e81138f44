package io.gridspan.agents.supervisor;

import io.gridspan.gateway.launch.LauncherNoise;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Copies a file that another node is writing into the spool. */
final class Tail {
  private static final int BUFFER_BYTES = 256 * 1024;

  /** So that a flood of output delays no order. */
  private static final int MAX_BYTES_AT_ONCE = 16 << 20;

  private final File file;
  private final OutputStream target;
  private long position;
  private @Nullable LauncherNoise noise;

  Tail(Path file, OutputStream target) {
    this.file = file.toFile();
    this.target = target;
  }

  /** From now on the launcher's remarks about dying ranks are left out. */
  void hideComplaints() {
    noise = noise == null ? new LauncherNoise() : noise;
  }

  /** True if there was more. Opens the file anew, which makes NFS ask its server for the length. */
  boolean copy() throws IOException {
    if (!file.exists()) {
      return false;
    }
    long start = position;
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      in.seek(position);
      byte[] buffer = new byte[(int) Math.max(0, Math.min(BUFFER_BYTES, in.length() - position))];
      for (int count;
          position - start < MAX_BYTES_AT_ONCE && (count = in.read(buffer)) > 0;
          position += count) {
        target.write(noise == null ? Arrays.copyOf(buffer, count) : noise.filter(buffer, count));
      }
    }
    return position > start;
  }

  void finish() throws IOException {
    while (copy()) {
      // The condition does the work.
    }
    if (noise != null) {
      target.write(noise.finish());
    }
  }
}
