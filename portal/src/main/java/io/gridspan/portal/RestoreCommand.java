package io.gridspan.portal;

import io.gridspan.portal.backup.Restore;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code gridspan restore}. */
@Command(
    name = "restore",
    description = {
      "Fills a new data folder from a backup. It overwrites no folder and no database.",
      "A portal.conf that is already in DIR is used in place of the backup's."
    })
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class RestoreCommand extends DataCommand {
  @Parameters(paramLabel = "FILE", description = "What 'gridspan backup' wrote.")
  private Path file;

  @Override
  int run() throws IOException {
    String summary = Restore.run(file, data(), folder -> settings(folder, 0), DataCommand::say);
    System.out.println("Restored " + summary + " into " + data());
    return 0;
  }
}
