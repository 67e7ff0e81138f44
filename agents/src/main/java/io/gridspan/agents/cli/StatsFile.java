package io.gridspan.agents.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.http.Json;
import io.gridspan.core.FilePaths;
import io.gridspan.core.job.FileStats;
import io.gridspan.core.job.LinkStats;
import io.gridspan.gateway.link.PathStats;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** Where {@code --stats} goes. Its methods return what went wrong. */
record StatsFile(Path path) {
  /** Called before the job, so that a wrong path does not cost a long run its statistics. */
  Optional<String> check() {
    return isStream() ? Optional.empty() : write(List.of(), List.of(), List.of());
  }

  Optional<String> write(List<LinkStats> links, List<PathStats> paths, List<FileStats> files) {
    try (OutputStream out = new FileOutputStream(path.toFile(), isStream())) {
      out.write(json(links, paths, files).getBytes(UTF_8));
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of("cannot write the statistics to " + e.getMessage());
    }
  }

  /** A site's name holds nothing that JSON would escape. */
  private static String json(List<LinkStats> links, List<PathStats> paths, List<FileStats> files) {
    StringJoiner json = new StringJoiner(",", "{\"links\": [", "\n]");
    for (LinkStats link : links) {
      json.add(
          "\n  {\"from\": \"%s\", \"to\": \"%s\", \"messages\": %s, \"payload_bytes\": %s, \"wire_bytes\": %s%s}"
              .formatted(
                  link.from(),
                  link.to(),
                  link.messages(),
                  link.payloadBytes(),
                  link.wireBytes(),
                  pathFields(link, paths)));
    }
    StringJoiner more = new StringJoiner(",", ", \"files\": [", "\n]").setEmptyValue("");
    for (FileStats file : files) {
      more.add(
          "\n  {\"path\": %s, \"home\": \"%s\", \"mode\": \"%s\", \"read_bytes\": %s, \"written_bytes\": %s, \"written_pieces\": %s}"
              .formatted(
                  Json.write(file.path()),
                  file.home(),
                  file.mode().word(),
                  file.readBytes(),
                  file.writtenBytes(),
                  file.writtenPieces()));
    }
    return json.toString() + more + "}\n";
  }

  /** Only the sender of a direction knows these. */
  private static String pathFields(LinkStats link, List<PathStats> paths) {
    for (PathStats path : paths) {
      if (path.from().equals(link.from()) && path.to().equals(link.to())) {
        return String.format(
            Locale.ROOT,
            ", \"streams\": %d, \"breaks\": %d, \"recoveries\": %d, \"resent_bytes\": %d, \"padding_bytes\": %d, \"round_trip_ms\": %.3f, \"rate_mbit\": %.1f",
            path.streams(),
            path.breaks(),
            path.recoveries(),
            path.resentBytes(),
            path.probeBytes(),
            path.roundTripMs(),
            path.rateMbit());
      }
    }
    return "";
  }

  /** A pipe would pass a trial on to its reader, and standard output must not be truncated. */
  private boolean isStream() {
    return FilePaths.isStream(path);
  }
}
