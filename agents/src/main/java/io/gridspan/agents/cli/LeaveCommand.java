package io.gridspan.agents.cli;

import io.gridspan.agents.client.JobApi;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.MachineView;
import io.gridspan.core.job.Site;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gridspan leave}. */
@Command(
    name = "leave",
    description = "Has a site that has joined a job leave it, at the program's next update.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class LeaveCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "JOB", description = JOB)
  private String job;

  @Option(names = "--site", required = true, paramLabel = "NAME", description = "The site.")
  private String site;

  @Option(names = "--now", description = "End its ranks at once, which is a loss to the job.")
  private boolean now;

  @Option(names = "--wait", description = "Wait until it has ended, and fail if it has failed.")
  private boolean await;

  @Override
  int run() throws IOException, InterruptedException {
    long id = jobId(job);
    String name = siteName();
    JobApi api = connect();
    MachineView machine = api.leave(id, name, now);
    if (await) {
      machine = api.awaitMachine(id, machine.number(), PartState.ENDED);
    }
    if (machine.failed()) {
      terminal.say("site " + machine.site() + " has failed: " + machine.detail());
    }
    return await && machine.failed() ? 1 : 0;
  }

  private String siteName() {
    try {
      return Site.requireName(site);
    } catch (IllegalArgumentException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
  }
}
