package io.gridspan.agents.cli;

import io.gridspan.agents.client.TraceApi;
import io.gridspan.agents.client.TraceFiles;
import io.gridspan.core.FileErrors;
import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.core.trace.metadata.MetadataFile;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gridspan trace upload}. */
@Command(
    name = "upload",
    description = "Adds traces to the portal of GRIDSPAN_URL, and prints their ids, one a line.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class TraceUploadCommand extends ClientCommand {
  private static final int MAX_SKIPPED_NAMED = 5;

  @Parameters(
      paramLabel = "PATH",
      description =
          "A trace's file, archive, OTF2 anchor or folder; a folder of traces; or the URL of a"
              + " trace that stays on its server.")
  private String path;

  @Option(
      names = "--meta",
      paramLabel = "KEY=VALUE",
      description = "A field such as name, system or application, or any key of your own.")
  private List<String> entries = new ArrayList<>();

  @Option(names = "--meta-file", paramLabel = "FILE", description = "Lines of KEY = VALUE.")
  private List<Path> metadataFiles = new ArrayList<>();

  @Option(
      names = "--source",
      paramLabel = "PATH",
      description = "A file or folder of source code to attach.")
  private List<Path> sources = new ArrayList<>();

  @Option(
      names = "--experiment",
      paramLabel = "NAME",
      description = "Made if you have none of this name.")
  private String experiment = "";

  @Option(names = "--public", description = "Let every account see the traces and their sources.")
  private boolean isPublic;

  @Option(
      names = "--save",
      paramLabel = "system|application",
      description = "Keep this layer for later uploads, which then need only its name.")
  private List<String> save = new ArrayList<>();

  @Option(names = "--no-wait", description = "Do not wait until the traces are indexed.")
  private boolean noWait;

  @Override
  int run() throws IOException, InterruptedException {
    Metadata given = given();
    boolean isUrl = path.matches("(?i)[a-z]+://.*");
    if (!isUrl) {
      checkPath();
    }
    TraceApi api = new TraceApi(connect());
    List<TraceView> added;
    try (TraceFiles files = new TraceFiles()) {
      Metadata metadata = given.over(gather(files, isUrl));
      reportSkipped(files.skipped());
      added = api.add(files, metadata, isPublic ? Visibility.PUBLIC : Visibility.PRIVATE, save);
    } catch (IllegalArgumentException e) {
      throw new IOException(e.getMessage(), e);
    } catch (FileSystemException e) {
      throw new IOException("cannot read " + e.getFile() + ": " + FileErrors.describe(e), e);
    }
    int status = 0;
    for (TraceView queued : added) {
      TraceView trace = noWait ? queued : api.await(queued.id());
      if (trace.state() == TraceState.FAILED) {
        terminal.say(trace.detail() + " (kept as trace " + trace.id() + ", without figures)");
        status = 1;
        continue;
      }
      if (!trace.detail().isEmpty()) {
        terminal.say(trace.file() + ": " + trace.detail());
      }
      terminal.print(Long.toString(trace.id()));
    }
    return status;
  }

  private Metadata given() {
    try {
      Metadata.Builder metadata = new Metadata.Builder().add(Field.EXPERIMENT.key(), experiment);
      for (String entry : entries) {
        String[] parts = entry.split("=", 2);
        Texts.require(parts.length == 2, "--meta takes KEY=VALUE, not '" + entry + "'");
        metadata.add(parts[0], parts[1]);
      }
      for (String layer : save) {
        Texts.require(
            layer.matches("(?i)system|application"),
            "--save takes system or application, not '" + layer + "'");
      }
      return metadata.build();
    } catch (IllegalArgumentException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
  }

  private void checkPath() throws IOException {
    if (path.isEmpty()) {
      throw wrongCall("PATH is empty");
    }
    if (!Files.exists(Path.of(path))) {
      throw new IOException("cannot read " + path + ": no such file or directory");
    }
    if (!Files.isRegularFile(Path.of(path)) && !Files.isDirectory(Path.of(path))) {
      throw wrongCall(path + " is not an ordinary file; save its data to one first");
    }
  }

  /** Returns what the files of --meta-file say. */
  private Metadata gather(TraceFiles files, boolean isUrl) throws IOException {
    Metadata metadata = Metadata.NONE;
    for (Path file : metadataFiles) {
      MetadataFile read = MetadataFile.read(file, file.toString());
      metadata = read.metadata().over(metadata);
      for (String source : read.sources()) {
        files.addSources(file.resolveSibling(source));
      }
    }
    for (Path source : sources) {
      files.addSources(source);
    }
    if (isUrl) {
      files.addUrl(path);
    } else {
      files.addTraces(Path.of(path));
    }
    return metadata;
  }

  private void reportSkipped(List<String> skipped) {
    if (!skipped.isEmpty()) {
      int named = Math.min(skipped.size(), MAX_SKIPPED_NAMED);
      terminal.say(
          "left out, as no traces: "
              + String.join(", ", skipped.subList(0, named))
              + (named < skipped.size() ? " and " + (skipped.size() - named) + " more" : ""));
    }
  }
}
