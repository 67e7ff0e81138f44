package io.gridspan.agents.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.client.TraceApi;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.metadata.TraceFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gridspan trace download}. */
@Command(
    name = "download",
    description =
        "Saves a trace as it came, or several as a zip archive with their metadata and sources,"
            + " and prints the path.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class TraceDownloadCommand extends ClientCommand {
  @Parameters(paramLabel = "ID", description = "What 'gridspan trace upload' or 'search' printed.")
  private List<Long> ids = new ArrayList<>();

  @Option(names = "--in", paramLabel = "ID", description = "All of an experiment, real or virtual.")
  private @Nullable Long experiment;

  @Option(names = "--archive", description = "Make an archive of a single trace too.")
  private boolean archive;

  @Option(
      names = "--out",
      paramLabel = "PATH",
      description = "A file, or a folder that exists (default: this one).")
  private Path out = Path.of("");

  @Option(names = "--force", description = "Replace a file of that name.")
  private boolean force;

  @Override
  int run() throws IOException {
    if (ids.isEmpty() == (experiment == null)) {
      throw wrongCall("name either traces by their ids, or an experiment with --in");
    }
    TraceApi api = new TraceApi(connect());
    boolean intoFolder = Files.isDirectory(out);
    if (!intoFolder) {
      checkFree(out);
    }
    String hidden = ".gridspan-" + UUID.randomUUID();
    Path draft = intoFolder ? out.resolve(hidden) : out.resolveSibling(hidden);
    draft.toFile().deleteOnExit();
    boolean isArchive = archive || ids.size() != 1;
    String name = isArchive ? fetchArchive(api, draft) : fetchFile(api, draft);
    Path target = checkFree(intoFolder ? out.resolve(name) : out);
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    terminal.print(target.toString());
    return !isArchive || isWhole(target) ? 0 : 1;
  }

  /** Returns the file's name. Its owner chose that, so it may not be a hidden one's. */
  private String fetchFile(TraceApi api, Path draft) throws IOException {
    TraceView trace = api.get(ids.get(0));
    api.fetchFile(trace, draft);
    String name = trace.file().replaceAll(".*/|\\p{Cc}", "").replaceFirst("^[.-]+", "");
    String plain = "trace-" + trace.id();
    return TraceApi.isZip(draft) && !name.endsWith(".zip")
        ? plain + ".zip"
        : name.isEmpty() ? plain : name;
  }

  private String fetchArchive(TraceApi api, Path draft) throws IOException {
    String query = ids.stream().map(id -> "id=" + id).collect(Collectors.joining("&"));
    api.fetchArchive(experiment == null ? query : "in=" + experiment, draft);
    return experiment == null ? "traces.zip" : "experiment-" + experiment + ".zip";
  }

  private boolean isWhole(Path saved) throws IOException {
    try (ZipFile zip = new ZipFile(saved.toFile())) {
      ZipEntry causes = zip.getEntry(TraceFolder.LEFT_OUT);
      if (causes != null) {
        new String(zip.getInputStream(causes).readAllBytes(), UTF_8).lines().forEach(terminal::say);
      }
      return causes == null;
    }
  }

  private Path checkFree(Path target) throws IOException {
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw new IOException(target + " is not an ordinary file; give another --out");
    }
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS) && !force) {
      throw new IOException(target + " exists; give --force to replace it, or another --out");
    }
    return target;
  }
}
