package io.gridspan.agents.cli;

import io.gridspan.agents.client.Download;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code gridspan download}. */
@Command(
    name = "download",
    description = "Saves the files that a job wrote, and prints their paths.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class DownloadCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "JOB", description = JOB)
  private String job;

  @Parameters(
      index = "1",
      paramLabel = "DIR",
      description = "Made if need be. Files of the same names are replaced.")
  private Path folder;

  @Override
  int run() throws IOException {
    long id = jobId(job);
    if (folder.toString().isEmpty()) {
      throw wrongCall("DIR is empty; name a folder, or . for this one");
    }
    Download download = new Download(connect(), id, folder);
    return download.run(saved -> terminal.print(saved.toString()), terminal::say) ? 0 : 1;
  }
}
