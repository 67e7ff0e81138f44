package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A site whose jobs go through a real Slurm. One cluster serves all the jobs, as it takes time to
 * start.
 */
final class SlurmTest {
  private static final String SITE = "cluster";

  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  @RegisterExtension final Workspace here = new Workspace();

  private Api api;
  private SlurmCluster slurm;
  private ExtraSite site;

  @Test
  void jobsRunAreCancelledAndTimeOut() throws IOException {
    api = PORTAL.get().admin();
    slurm = new SlurmCluster(here);
    site = new ExtraSite(here, api, SITE);
    configure("");
    site.start();
    site.awaitMachine("\"short\"");
    // First, since Slurm looks at time limits only every 30 s.
    long overdue = sleeper(Map.of("options", "--time=1"));
    String overdueInSlurm = batchJobOf(api.await(overdue, JobState.RUNNING));
    slurm.run("scontrol", "update", "JobId=" + overdueInSlurm, "EndTime=now+1");

    oneJobSpansSlurmAndALocalSite();
    jobsAreCancelledInTheQueueAndWhileTheyRun();
    aJobReachesItsOwnTimeLimit();
    aRefusalAndAStrangersCancellationAreExplained();
    bareSrunMakesOneWorld();

    JobView ended = api.await(overdue, JobState.FAILED);
    assertThat(ended.detail()).contains("Slurm ended job " + overdueInSlurm + " at its time limit");
    slurm.awaitState(overdueInSlurm, "TIMEOUT");
  }

  private void oneJobSpansSlurmAndALocalSite() throws IOException {
    List<Object> files = new ArrayList<>();
    for (String name : List.of("job.c", "assertions.h")) {
      files.add(api.file(name, Files.readAllBytes(Checkout.SOURCES.resolve("c/" + name))));
    }
    Map<String, Object> options = Map.of("partition", "short", "account", "course", "nodes", 2);
    long id =
        submit(
            3,
            "mpich",
            options,
            "a",
            "files",
            files,
            "arguments",
            List.of("noise"),
            "timeLimitSeconds",
            120);

    JobView job = api.await(id, JobState.SUCCEEDED);

    assertThat(api.log(id)).contains(": ok on 4 ranks");
    assertThat(api.get("/jobs/" + id + "/traffic").json(200).findValues("wireBytes"))
        .anyMatch(bytes -> bytes.asLong() > 1 << 20);
    assertThat(slurm.run("scontrol", "show", "job", batchJobOf(job)))
        .contains(
            "JobState=COMPLETED",
            "Partition=short",
            "Account=course",
            "NumNodes=2",
            "NumTasks=3",
            "Requeue=0",
            "TimeMin=00:02:00");
  }

  private void jobsAreCancelledInTheQueueAndWhileTheyRun() {
    long waiting =
        submit(
            1,
            "",
            Map.of("begin", "now+1hour"),
            "a",
            "program",
            "echo",
            "arguments",
            List.of("too early"));
    // Alone, since another site that gets the order sooner would end the ranks before scancel does.
    long running = sleeper(Map.of());
    api.await(
        waiting,
        job ->
            job.parts().get(0).detail().contains("PENDING (BeginTime)")
                && job.parts().get(1).state() == PartState.READY);
    api.await(running, JobState.RUNNING);

    for (long id : List.of(waiting, running)) {
      api.post("/jobs/" + id + "/cancel", Map.of());
      slurm.awaitState(batchJobOf(api.await(id, JobState.CANCELLED)), "CANCELLED");
    }
    assertThat(api.log(waiting)).as("the output of a job that was held at the barrier").isEmpty();
  }

  private void aJobReachesItsOwnTimeLimit() {
    long id =
        submit(
            1,
            "",
            Map.of(),
            "",
            "program",
            "sleep",
            "arguments",
            List.of("600"),
            "timeLimitSeconds",
            1);

    assertThat(api.await(id, JobState.FAILED).detail()).contains("time limit of 1 s");
  }

  private void aRefusalAndAStrangersCancellationAreExplained() {
    long refused = sleeper(Map.of("partition", "absent"));
    assertThat(api.await(refused, JobState.FAILED).detail()).contains("Invalid partition name");

    long id = sleeper(Map.of());
    slurm.run("scancel", batchJobOf(api.await(id, JobState.RUNNING)));
    assertThat(api.await(id, JobState.FAILED).detail()).contains("CANCELLED", "not by the portal");
  }

  private void bareSrunMakesOneWorld() {
    configure("srun");
    long id =
        submit(
            2, "mpich", Map.of(), "", "program", Programs.c("job"), "arguments", List.of("noise"));

    api.await(id, JobState.SUCCEEDED);
    assertThat(api.log(id)).contains(": ok on 2 ranks");
  }

  private void configure(String launcher) {
    site.configure(
        Map.of(
            "scheduler",
            "SLURM",
            "setup",
            "export SLURM_CONF=" + slurm.configuration() + "\r\n",
            "launcher",
            launcher,
            "host",
            "127.0.0.1"));
  }

  private long sleeper(Map<String, Object> options) {
    return submit(1, "", options, "", "program", "sleep", "arguments", List.of("600"));
  }

  /** The local site may be empty. */
  private long submit(
      int ranks, String mpi, Map<String, Object> options, String localSite, Object... fields) {
    List<Object> sites =
        new ArrayList<>(
            List.of(Map.of("site", SITE, "ranks", ranks, "mpi", mpi, "slurm", options)));
    if (!localSite.isEmpty()) {
      sites.add(Map.of("site", localSite, "ranks", 1));
    }
    Map<String, Object> request = Api.request(SITE + ":1", fields);
    request.put("sites", sites);
    return api.post("/jobs", request).as(201, JobView.class).id();
  }

  private static String batchJobOf(JobView job) {
    return job.parts().get(0).batchJob();
  }
}
