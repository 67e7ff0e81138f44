package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.MachineView;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Checkout;
import io.gridspan.tests.support.FaultyProxy;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real sites join a running job of machines.c with native ranks, and go in every way. */
final class MachinesTest {
  @RegisterExtension static final SharedPortal PORTAL = new SharedPortal();
  @RegisterExtension final Workspace here = new Workspace();

  private final Api api = PORTAL.get().admin();

  /** The last argument, by which this job's processes are known. */
  private final String mark = "mark-" + UUID.randomUUID();

  private long job;

  @Test
  @Tag("long")
  void aMachineWithAnotherMpiJoinsLeavesIsKilledAndStaysToTheEnd() throws IOException {
    submit("a:2:openmpi", 8, "go", "hold", "end");
    gridspan("join", job, "--site", "b:3:mpich", "--wait").succeeded();
    awaitLog("worked with 3, then go");
    assertThat(gridspan("status", job).out())
        .containsPattern("machine 1: +site b, 3 ranks, attached");
    assertThat(api.send("GET", "/jobs/" + job, null).text())
        .contains("3 ranks attached", "ids 2 to 4", "/machines/b/leave");
    gridspan("leave", job, "--site", "b", "--wait").succeeded();
    awaitLog("3 left after no error");
    assertThat(api.log(job)).doesNotContain("gridspan:");

    join("b", 2, "mpich");
    awaitLog("holding with 4");
    assertThat(machinesRanks()).hasSize(2);
    machinesRanks().get(0).destroyForcibly();
    awaitLog("2 left after a loss");
    assertThat(awaitEnd(2).detail()).contains("SIGKILL");
    assertThat(machinesRanks()).isEmpty();

    join("b", 4, "mpich");
    assertThat(awaitExactAnswer())
        .contains("fixed: 2 ranks of Open", "machine: 3 ranks of MPICH", "3 joined", "4 joined")
        .contains("machine leaves after some steps", "machine ends after some steps")
        .containsPattern("ranks 5 to 6 \\(site b\\) is gone: rank . at site b .* \\(SIGKILL\\)");
    assertThat(api.job(job).machines())
        .map(MachineView::failed)
        .containsExactly(false, true, false);
    assertThat(api.results(job)).containsOnlyKeys("machine-1/note.txt", "machine-3/note.txt");
  }

  @Test
  @Tag("long")
  void aFailedBuildAKilledSupervisorAndALostConnectionCostTheJobOnlyTheMachine()
      throws IOException {
    submit("a:1:mpich b:1:openmpi", 4, "hold", "hold", "hold", "end");
    try (FaultyProxy network = new FaultyProxy(PORTAL.get().port())) {
      ExtraSite far = new ExtraSite(here, api, "far-machine");
      far.configure(
          Map.of(
              "cc",
              here.writeScript("cc", "echo no licence; exit 3").toString(),
              "unconfined",
              true));
      far.start(
          far.agent("far")
              .env("GRIDSPAN_URL", "http://127.0.0.1:" + network.port())
              .env("GRIDSPAN_TOKEN", far.token()));
      gridspan("join", job, "--site", "far-machine:2", "--wait")
          .failedSaying("far-machine is not in job");
      awaitLog("the job goes on without site far-machine");

      far.configure(Map.of());
      join("far-machine", 2, "openmpi");
      awaitLog("holding with 4");
      supervisorOf(machinesRanks().get(0)).destroyForcibly();
      awaitLog("2 left after a loss");
      assertThat(awaitEnd(2).detail()).contains("supervisor");

      join("far-machine", 3, "mpich");
      awaitLog("holding with 5");
      network.goDown();
      awaitLog("3 left after a loss");
      assertThat(Await.until(Duration.ofSeconds(60), () -> machinesRanks().isEmpty())).isTrue();
      network.reset();
      assertThat(awaitEnd(3).detail()).contains("lost its connection");

      join("a", 1, "openmpi");
      awaitLog("holding with 3");
      gridspan("leave", job, "--site", "a", "--now").succeeded();
      awaitLog("1 left after a loss");

      join("far-machine", 2, "mpich");
      assertThat(awaitExactAnswer())
          .contains("(site far-machine) is gone: nothing came from it for 4 s");
    }
  }

  @Test
  @Tag("long")
  void aMachineOutlastsABrokenConnectionMeetsOthersAndEndsWithACancelledJob() throws IOException {
    submit("a:2:mpich", 60, "go", "go", "hold");
    try (FaultyProxy network = new FaultyProxy(PORTAL.get().port())) {
      ExtraSite far = new ExtraSite(here, api, "shaky-machine");
      far.start(
          far.agent("far")
              .env("GRIDSPAN_URL", "http://127.0.0.1:" + network.port())
              .env("GRIDSPAN_TOKEN", far.token()));
      join("shaky-machine", 2, "openmpi");
      awaitLog("worked with 2, then go");
      network.silence();
      assertThat(Await.until(Duration.ofSeconds(60), () -> network.swallowedBytes() > 0)).isTrue();
      network.reset();
      join("b", 3, "mpich");
      awaitLog("worked with 5, then go");
      String link = api.invitation(job);
      Running worker = here.gridspan("worker", link).start();
      awaitLog("holding with 8");
      assertThat(api.log(job)).doesNotContain("left after", "gridspan:");

      gridspan("cancel", job).succeeded();
      assertThat(api.await(job, JobState.CANCELLED).machines())
          .hasSize(2)
          .allMatch(machine -> machine.state() == PartState.ENDED);
      assertThat(processes()).isEmpty();
      worker.finish();
    }
  }

  @Test
  @Tag("long")
  void aMachineComesThroughSlurm() throws IOException {
    SlurmCluster slurm = new SlurmCluster(here);
    ExtraSite cluster = new ExtraSite(here, api, "batch-machine");
    cluster.configure(
        Map.of("scheduler", "SLURM", "setup", "export SLURM_CONF=" + slurm.configuration()));
    cluster.start();
    submit("a:1:openmpi", 8, "go", "end");
    gridspan(
            "join",
            job,
            "--site",
            "batch-machine:3:mpich",
            "--partition",
            "short",
            "--nodes",
            2,
            "--wait")
        .succeeded();
    awaitLog("worked with 3, then go");
    gridspan("leave", job, "--site", "batch-machine", "--wait").succeeded();
    slurm.awaitState(awaitEnd(1).batchJob(), "COMPLETED");
    join("batch-machine", 2, "openmpi");
    assertThat(awaitExactAnswer()).contains("3 left after no error").doesNotContain("gridspan:");
  }

  @Test
  @Tag("long")
  void aMachineWorksForAFarm() throws IOException {
    String answer = HeldJob.answerWithoutGuests(api);
    HeldJob farm = new HeldJob(PORTAL.get(), api, 8);
    here.atEnd(farm::close);
    job = farm.id();
    join("b", 2, "mpich");
    farm.awaitResultFrom(2);
    farm.awaitResultFrom(3);
    gridspan("leave", job, "--site", "b", "--wait").succeeded();
    join("b", 3, "openmpi");
    farm.awaitResultFrom(6);

    assertThat(farm.finish()).isEqualTo(answer);
    assertThat(farm.log()).doesNotContain("gridspan:");
    assertThat(api.job(job).machines()).hasSize(2).noneMatch(MachineView::failed);
  }

  @Test
  @Tag("long")
  void leavingIsNoLossAtAnyStage() throws IOException {
    submit("a:2:mpich", 8, Collections.nCopies(6, "go").toArray(String[]::new));
    List<PartState> stages =
        List.of(
            PartState.QUEUED,
            PartState.BUILDING,
            PartState.READY,
            PartState.READY,
            PartState.RUNNING,
            PartState.RUNNING);
    for (int i = 0; i < stages.size(); i++) {
      int index = i;
      join("b", 3, i % 2 == 0 ? "mpich" : "openmpi");
      Await.until(
          Duration.ofSeconds(120),
          () -> api.job(job).machines().get(index).state().compareTo(stages.get(index)) >= 0);
      api.call("DELETE", "/jobs/" + job + "/machines/b", null).expect(200);
      assertThat(awaitEnd(i + 1).failed()).as("%s", api.job(job)).isFalse();
    }
    awaitLog("3 left after no error");
    assertThat(api.log(job)).doesNotContain("a loss", "gridspan:", "FAILED");
    assertThat(machinesRanks()).isEmpty();
  }

  @Test
  @Tag("long")
  void aFortranJobTakesMachinesOnlyAndARankThatFinalizesTakesItsMachineAlong() {
    Path source = Checkout.SOURCES.resolve("fortran/machines.F90");
    job =
        Long.parseLong(
            gridspan("submit", "--site", "a:1:openmpi", "--machines-only", source)
                .succeeded()
                .out()
                .strip());
    here.atEnd(() -> api.post("/jobs/" + job + "/cancel", Map.of()));
    gridspan("invite", job).failedSaying("machines only");
    assertThat(api.send("GET", "/jobs/" + job, null).text())
        .contains("id=\"join\"")
        .doesNotContain("New link");
    join("b", 3, "mpich");

    api.await(job, JobState.SUCCEEDED);
    assertThat(api.log(job))
        .contains("the ranks add up to 6", "3 left together")
        .doesNotContain("gridspan:");
    assertThat(awaitEnd(1).failed()).isFalse();
  }

  @Test
  @Tag("long")
  void aMachineIsRefusedTheFilesOfOtherSitesAndStays() {
    Path source = Checkout.SOURCES.resolve("c/machine_files.c");
    Path header = source.resolveSibling("assertions.h");
    Result submitted =
        gridspan("submit", "--site", "a:1:openmpi", "--machines-only", source, header);
    job = Long.parseLong(submitted.succeeded().out().strip());
    here.atEnd(() -> api.post("/jobs/" + job + "/cancel", Map.of()));
    join("b", 1, "mpich");

    api.await(job, JobState.SUCCEEDED);
    assertThat(api.log(job)).contains("the machine has stayed");
    assertThat(awaitEnd(1).failed()).isFalse();
  }

  private void submit(String sites, int patienceSeconds, String... script) throws IOException {
    var files = ElasticJob.sources(api, "machines.c", "assertions.h");
    List<String> arguments = Stream.concat(Stream.of(script), Stream.of(mark)).toList();
    ElasticJob submitted =
        new ElasticJob(
            api, sites, files, "arguments", arguments, "guestPatienceSeconds", patienceSeconds);
    here.atEnd(submitted::close);
    job = submitted.id();
    awaitLog("fixed: ");
  }

  private Result gridspan(Object... words) {
    return api.into(here.gridspan(words)).run();
  }

  private void join(String site, int ranks, String mpi) {
    api.put("/jobs/" + job + "/machines/" + site, Map.of("ranks", ranks, "mpi", mpi)).expect(200);
  }

  private void awaitLog(String text) {
    api.await(job, unused -> api.log(job).contains(text));
  }

  private MachineView awaitEnd(int number) {
    return api.await(job, view -> view.machines().get(number - 1).state() == PartState.ENDED)
        .machines()
        .get(number - 1);
  }

  /** Returns the log. */
  private String awaitExactAnswer() {
    assertThat(api.await(job, JobState.SUCCEEDED).machines())
        .allMatch(machine -> machine.state() == PartState.ENDED);
    String log = api.log(job);
    Matcher answer = Pattern.compile("(\\d+) terms make (\\d+)").matcher(log);
    assertThat(answer.find()).as(log).isTrue();
    long terms = Long.parseLong(answer.group(1));
    assertThat(terms).isPositive();
    assertThat(Long.parseLong(answer.group(2))).isEqualTo(terms * (terms - 1) / 2);
    assertThat(processes()).isEmpty();
    assertThat(log).doesNotContain("FAILED");
    return log;
  }

  /** The job's launchers, keepers and ranks. */
  private List<ProcessHandle> processes() {
    return ProcessHandle.allProcesses()
        .filter(process -> read(process, "cmdline").contains(mark))
        .toList();
  }

  private List<ProcessHandle> machinesRanks() {
    return processes().stream()
        .filter(process -> read(process, "environ").contains("GRIDSPAN_MACHINE=1"))
        .filter(process -> read(process, "environ").contains("libgridspan.so"))
        .toList();
  }

  private static ProcessHandle supervisorOf(ProcessHandle process) {
    return read(process, "comm").equals("java\n")
        ? process
        : supervisorOf(process.parent().orElseThrow());
  }

  private static String read(ProcessHandle process, String file) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid(), file), StandardCharsets.ISO_8859_1);
    } catch (IOException ended) {
      return "";
    }
  }
}
