package io.gridspan.agents.cli;

import io.gridspan.agents.client.JobLog;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gridspan logs}. */
@Command(
    name = "logs",
    description = "Prints a job's standard output, and its errors and compiler messages as errors.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class LogsCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "JOB", description = JOB)
  private String job;

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the job has ended.")
  private boolean follow;

  @Override
  int run() throws IOException {
    long id = jobId(job);
    JobLog log = new JobLog(connect(), id, terminal);
    if (follow) {
      log.follow();
    } else {
      log.printSoFar();
    }
    return 0;
  }
}
