package io.gridspan.agents.cli;

import io.gridspan.agents.client.JobSummary;
import io.gridspan.agents.http.Json;
import io.gridspan.core.api.JobView;
import java.io.IOException;
import java.time.ZoneId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gridspan status}. */
@Command(name = "status", description = "Prints a job's state, and then its details.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class StatusCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "JOB", description = JOB)
  private String job;

  @Option(names = "--json", description = "Print the whole job as JSON instead.")
  private boolean json;

  @Override
  int run() throws IOException {
    long id = jobId(job);
    JobView view = connect().job(id);
    // In one write, which a reader that wants only the first line cannot break.
    terminal.print(
        json
            ? Json.write(view)
            : String.join("\n", JobSummary.lines(view, ZoneId.systemDefault())));
    return 0;
  }
}
