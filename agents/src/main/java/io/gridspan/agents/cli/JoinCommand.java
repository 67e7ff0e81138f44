package io.gridspan.agents.cli;

import io.gridspan.agents.client.JobApi;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.MachineView;
import io.gridspan.core.job.Sites;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gridspan join}. */
@Command(name = "join", description = "Has a site join an elastic job, with its own MPI.")
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class JoinCommand extends ClientCommand {
  @Parameters(index = "0", paramLabel = "JOB", description = JOB)
  private String job;

  @Option(
      names = "--site",
      required = true,
      paramLabel = "SITE",
      description = "NAME:RANKS[:MPI]. MPI is openmpi or mpich.")
  private String site;

  @Option(
      names = "--wait",
      description = "Wait until its ranks are attached, and fail if they never are.")
  private boolean await;

  @Mixin private ShareOptions shares;

  @Override
  int run() throws IOException, InterruptedException {
    long id = jobId(job);
    JobRequest.SiteRequest share = share();
    JobApi api = connect();
    MachineView machine = api.join(id, share);
    if (!await) {
      return 0;
    }
    machine = api.awaitMachine(id, machine.number(), PartState.RUNNING);
    if (machine.state() == PartState.RUNNING || (!machine.failed() && machine.detail().isEmpty())) {
      return 0;
    }
    terminal.say(
        "site %s is not in job %d: %s; 'gridspan logs %2$d' has its output"
            .formatted(machine.site(), id, machine.detail()));
    return 1;
  }

  private JobRequest.SiteRequest share() {
    try {
      Sites one = Sites.parse(site);
      return shares.toRequest(one.get(0), one);
    } catch (IllegalArgumentException e) {
      throw wrongCall(String.valueOf(e.getMessage()));
    }
  }
}
