package io.gridspan.agents.cli;

import io.gridspan.core.FileErrors;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.job.JobKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code gridspan keygen}. */
@Command(
    name = "keygen",
    description = "Writes a new job key: FILE for the sites, FILE.relay for a relay.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class KeygenCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "Where to write the key. It must not exist yet.")
  private Path file;

  @Override
  public Integer call() {
    JobKey key = JobKey.generate();
    if (!write(file, key.siteFileText())) {
      return 1;
    }
    if (!write(Path.of(file + ".relay"), key.relayFileText())) {
      // Left alone, the new key would pass for the partner of an old relay key.
      file.toFile().delete();
      return 1;
    }
    return 0;
  }

  private boolean write(Path target, String text) {
    try {
      PrivateFiles.create(target, text);
      return true;
    } catch (IOException e) {
      String advice = Files.exists(target) ? "; remove it first, or choose another name" : "";
      spec.commandLine()
          .getErr()
          .println("gridspan: cannot write " + target + ": " + FileErrors.describe(e) + advice);
      return false;
    }
  }
}
