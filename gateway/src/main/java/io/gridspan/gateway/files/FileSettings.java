package io.gridspan.gateway.files;

import io.gridspan.core.job.IoMode;
import io.gridspan.gateway.files.global.Publications;
import io.gridspan.gateway.files.staging.Patterns;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How one site of a job deals with files.
 *
 * @param directory the job's working directory at this site
 * @param directoryAtRanks the same as the ranks see it, which differs in a sandbox
 * @param exports the other folders that its proxy serves
 * @param home the index of the site that holds a file, unless the program names another
 * @param mode unless the program names another
 * @param scratch where copies of other sites' files are kept
 */
public record FileSettings(
    Path directory,
    Path directoryAtRanks,
    List<Path> exports,
    int home,
    IoMode mode,
    Patterns stageIn,
    Patterns stageOut,
    Path scratch,
    Publications published) {

  /** The first site is the home, and serves its working directory alone. */
  public static FileSettings plain(
      Path directory, Path directoryAtRanks, Map<String, String> environment) {
    return new FileSettings(
        directory,
        directoryAtRanks,
        List.of(),
        0,
        IoMode.AUTO,
        Patterns.NONE,
        Patterns.NONE,
        scratchOf(environment),
        Publications.NONE);
  }

  public static Path scratchOf(Map<String, String> environment) {
    String chosen = environment.getOrDefault("TMPDIR", "");
    return Path.of(chosen.isEmpty() ? "/tmp" : chosen);
  }
}
