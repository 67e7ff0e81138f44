package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.Sizes;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.archive.TraceFolder;
import io.gridspan.gateway.launch.RunRequest;
import io.gridspan.gateway.link.Terms;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code gridspan run} that record it. A wrong one is an exception. */
final class RecordingOptions {
  private static final long LEAST_BYTES = 1 << 10;

  @Option(
      names = "--trace",
      paramLabel = "DIR",
      description = "Record every MPI call and message in DIR/traces.otf2, at the home site.")
  private @Nullable Path folder;

  @Option(
      names = "--trace-limit",
      paramLabel = "SIZE",
      description =
          "End the recording at this many bytes of records, like 500M (default: 4G). The archive"
              + " takes about three times as many.")
  private @Nullable String limit;

  /** The home site's index, or {@link Terms#NOT_RECORDED}. */
  int recordedAt(RunRequest request) {
    int index = request.files().home();
    require(folder != null || limit == null, "--trace-limit needs --trace");
    require(folder == null || !folder.toString().isEmpty(), "--trace needs the name of a folder");
    return folder == null ? Terms.NOT_RECORDED : index;
  }

  /** Empty unless this process runs the home site of a recorded job. */
  Optional<TraceFolder> open(RunRequest request, Consumer<String> log) throws IOException {
    int index = recordedAt(request);
    long limitBytes = limit == null ? TraceFolder.DEFAULT_LIMIT_BYTES : bytes(limit);
    if (folder == null
        || request.only().filter(s -> request.sites().indexOf(s) != index).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        TraceFolder.open(
            folder, request.placement(), Words.join(request.command()), limitBytes, log));
  }

  private static long bytes(String size) {
    String complaint = "--trace-limit takes a size like 500M or 20G, not '" + size + "'";
    try {
      long bytes = Sizes.parse(size);
      require(bytes >= LEAST_BYTES, complaint);
      return bytes;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(complaint, e);
    }
  }
}
