package io.gridspan.agents.cli;

import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code gridspan cancel}. */
@Command(name = "cancel", description = "Stops a job at every site, or takes it out of the queue.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class CancelCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "JOB", description = JOB)
  private String job;

  @Override
  int run() throws IOException {
    long id = jobId(job);
    connect().cancel(id);
    return 0;
  }
}
