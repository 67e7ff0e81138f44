package io.gridspan.agents.cli;

import static io.gridspan.core.Texts.require;

import io.gridspan.core.job.IoMode;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.FileSettings;
import io.gridspan.gateway.files.staging.Patterns;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code gridspan run} about files. A wrong one is an exception. */
final class FileOptions {
  @Option(
      names = "--home",
      paramLabel = "NAME",
      description = "The site that holds the job's files and its trace (default: the first).")
  private @Nullable String home;

  @Option(
      names = "--io",
      paramLabel = "MODE",
      description = "How other sites reach a file of MPI-IO: auto, proxy, copy, sparse or compact.")
  private String mode = "auto";

  @Option(
      names = "--export",
      paramLabel = "DIR",
      description =
          "A folder that MPI-IO may reach from other sites, beside the working directory.")
  private List<Path> exports = new ArrayList<>();

  @Option(
      names = "--stage-in",
      paramLabel = "PATH",
      description = "A file, folder or glob to copy from the home site to the others at the start.")
  private List<String> stageIn = new ArrayList<>();

  @Option(
      names = "--stage-out",
      paramLabel = "PATH",
      description = "A file, folder or glob to copy from the other sites to the home at the end.")
  private List<String> stageOut = new ArrayList<>();

  @Mixin private PublishOptions published = new PublishOptions();

  /** {@code only} is the one site that this process runs, or null for all. */
  FileSettings toSettings(
      Sites sites, @Nullable String only, Path directory, Map<String, String> environment) {
    int index = home == null ? 0 : sites.indexOf(home);
    require(index >= 0, "there is no site '" + home + "' among the --site options");
    List<Path> folders = exports.stream().map(directory::resolve).toList();
    Patterns inputs = patterns("--stage-in", stageIn, directory);
    Patterns results = patterns("--stage-out", stageOut, directory);
    if (only == null || only.equals(sites.name(index))) {
      for (Path folder : folders) {
        require(Files.isDirectory(folder), "--export names " + folder + ", which is no folder");
      }
    }
    // Sites that all start here share their working directory.
    return new FileSettings(
        directory,
        directory,
        folders,
        index,
        IoMode.named(mode),
        only == null ? Patterns.NONE : inputs,
        only == null ? Patterns.NONE : results,
        FileSettings.scratchOf(environment),
        published.toPublications(sites, only, index, directory));
  }

  private static Patterns patterns(String option, List<String> given, Path directory) {
    String inside = directory + "/";
    try {
      return new Patterns(
          given.stream()
              .map(path -> path.startsWith(inside) ? "./" + path.substring(inside.length()) : path)
              .toList());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(option + ": " + e.getMessage(), e);
    }
  }
}
