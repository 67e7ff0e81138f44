package io.gridspan.agents.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.LinkStats;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Where {@code --stats} goes. Its methods return what went wrong. */
record StatsFile(Path path) {
  /** Called before the job, so that a wrong path does not cost a long run its statistics. */
  Optional<String> check() {
    return isStream() ? Optional.empty() : write(List.of());
  }

  Optional<String> write(List<LinkStats> links) {
    try (OutputStream out = new FileOutputStream(path.toFile(), isStream())) {
      out.write(LinkStats.toJson(links).getBytes(UTF_8));
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("cannot write the statistics to " + e.getMessage());
    }
  }

  /** A pipe would pass a trial on to its reader, and standard output must not be truncated. */
  private boolean isStream() {
    return path.toString().startsWith("/dev/std")
        || path.startsWith("/dev/fd")
        || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
  }
}
