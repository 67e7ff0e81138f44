package io.gridspan.tests.portal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.ProcessId;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * kill -9 of the portal, and of the agents, with a two-site job in every state. The jobs' own
 * ledger shows that each ran once.
 */
final class KillTest {
  private static final String SITES = "a:1:openmpi b:1:mpich";
  private static final List<String> SITE_NAMES = List.of("a", "b");

  /** Enough that the test sees a job collect, and kills before it is done. */
  private static final int MANY_FILES = 200;

  @RegisterExtension final Workspace here = new Workspace();
  private final Map<String, Long> jobs = new LinkedHashMap<>();
  private Stage stage;
  private Portal portal;
  private Api api;
  private Running waiter;
  private int submitted;
  private List<Set<String>> startedParts;

  /** One test, since a portal and its sites take long to start. */
  @Test
  @Tag("long")
  void noJobIsLostOrRunTwice() {
    portal = new Portal(here).brief().start();
    api = portal.admin();

    putJobsInTheLastingStates("agents-killed");
    letOneCollect();
    killTheAgents();

    putJobsInTheLastingStates("portal-killed");
    Runnable checkElasticJobs = startElasticJobs();
    letOneCollect();
    killThePortal();
    checkElasticJobs.run();
  }

  private void putJobsInTheLastingStates(String round) {
    stage = new Stage(here, round);
    jobs.clear();
    for (String site : SITE_NAMES) {
      var settings =
          Map.of(
              "setup", "export SITE=" + site, "sandboxPaths", List.of(stage.folder().toString()));
      api.put("/sites/" + site + "/settings", settings).expect(200);
      api.put("/sites/" + site + "/limits", Map.of("jobsPerUser", 5)).expect(200);
    }
    waiter =
        api.into(here.gridspan("submit", "--site", "a:1:openmpi", "--site", "b:1:mpich", "--wait"))
            .add("--program", stage.program(), "--")
            .add(stage.arguments("running", 1).toArray())
            .start();
    jobs.put("running", Long.valueOf(waiter.await("submitted job (\\d+)").group(1)));
    submit("ending", 1);
    submit("collecting", MANY_FILES);
    submit("building", 1, api.file("Makefile", stage.makefile("building", "ab")));
    submit("barrier", 1, api.file("Makefile", stage.makefile("barrier", "b")));
    submit("queued", 1);

    for (String name : List.of("running", "ending", "collecting")) {
      stage.await(name + " rank 0 starts", name + " rank 1 starts");
    }
    waiter.await("rank 0 line 1\n");
    stage.await("building builds at a", "building builds at b", "barrier builds at b");
    awaitParts("building", PartState.BUILDING, PartState.BUILDING);
    awaitParts("barrier", PartState.READY, PartState.BUILDING);
    awaitParts("queued", PartState.QUEUED, PartState.QUEUED);
  }

  /**
   * Collecting ends by itself, and frees a place for the queued job, so the kill must come next.
   */
  private void letOneCollect() {
    startedParts = partFolders();
    assertThat(startedParts).allSatisfy(atSite -> assertThat(atSite).hasSize(jobs.size() - 1));
    stage.cue("collecting.go");
    api.await(jobs.get("collecting"), job -> states(job).contains(PartState.COLLECTING));
  }

  /** One with a guest, and one whose module is being built. Returns what holds after the kill. */
  private Runnable startElasticJobs() {
    Api owner = portal.addUser("host", "USER").api();
    ScriptedGateway gateway = new ScriptedGateway(owner, "attended");
    ScriptedGateway.Guest guest = gateway.attach("laptop");
    String link = gateway.link();
    ScriptedSite site = ScriptedSite.online(owner);
    Object files = List.of(owner.file("main.c", "#warning ONCE\n" + ScriptedGateway.PROGRAM));
    long building = owner.submit(site.name + ":1", "elastic", true, "files", files);
    ProcessId compiler = Compilers.freeze(here, portal, building);
    site.claim(building).report(PartState.READY);
    gateway.assertServes(guest);
    // Java's client misses an end that comes while nobody reads.
    CompletableFuture<Integer> closed = CompletableFuture.supplyAsync(guest.socket()::closeCode);
    return () -> {
      assertThat(closed.join()).isEqualTo(1006);
      assertThat(gateway.link()).isEqualTo(link);
      gateway.dial();
      gateway.assertServes(gateway.attach("laptop", guest.id()));
      assertThat(gateway.guests()).hasSize(1);
      assertThat(compiler.isAlive()).as("the build that was cut short").isFalse();
      site.await(building, Orders.Phase.START);
      assertThat(owner.log(building)).containsOnlyOnce("warning: ONCE");
    };
  }

  private void killThePortal() {
    List<ProcessId> agents = agents();
    portal.kill();
    assertThat(
            Await.until(
                Duration.ofSeconds(60), () -> agents.stream().noneMatch(ProcessId::isAlive)))
        .as("the local agents end with their portal")
        .isTrue();
    assertNoPartHasEnded();
    goOnUnattended();
    waiter.await("trying again");
    // Only the portal opens a barrier.
    assertThat(stage.entries())
        .noneMatch(entry -> entry.matches("(barrier|building|queued) rank.*"));
    portal.start();
    assertEveryJobRanOnce();
  }

  private void killTheAgents() {
    List<ProcessId> agents = agents();
    // The portal is held, or it would replace them before the jobs had to do without.
    signalPortal("STOP");
    try {
      agents.forEach(agent -> assertThat(agent.handle().orElseThrow().destroyForcibly()).isTrue());
      assertNoPartHasEnded();
      goOnUnattended();
      assertThat(agents).noneMatch(ProcessId::isAlive);
    } finally {
      signalPortal("CONT");
    }
    assertEveryJobRanOnce();
    assertThat(agents()).allMatch(ProcessId::isAlive).doesNotContainAnyElementsOf(agents);
  }

  private void goOnUnattended() {
    stage.cue("ending.go", "building.build", "barrier.build");
    stage.await("ending rank 0 ends", "ending rank 1 ends");
    stage.await("building is built at a", "building is built at b", "barrier is built at b");
  }

  private void assertEveryJobRanOnce() {
    stage.cue("building.go", "barrier.go", "queued.go");
    api.await(jobs.get("ending"), JobState.SUCCEEDED);
    assertThat(api.job(jobs.get("running")).state()).isEqualTo(JobState.RUNNING);
    stage.cue("running.go");

    List<String> expected = new ArrayList<>();
    jobs.forEach(
        (name, id) -> {
          assertThat(api.await(id, JobState.SUCCEEDED).history())
              .filteredOn(event -> event.state() == JobState.RUNNING)
              .hasSize(1);
          assertComplete(name, id);
          for (String event : List.of("0 starts", "1 starts", "0 ends", "1 ends")) {
            expected.add(name + " rank " + event);
          }
        });
    for (String name : List.of("building", "barrier")) {
      for (String step :
          List.of(" builds at a", " builds at b", " is built at a", " is built at b")) {
        expected.add(name + step);
        assertThat(api.log(jobs.get(name))).containsOnlyOnce(name + step);
      }
    }
    assertThat(stage.entries()).containsExactlyInAnyOrderElementsOf(expected);
    submitted += jobs.size();
    assertThat(api.get("/jobs").json(200).get("items")).hasSize(submitted);
  }

  private void assertComplete(String name, long id) {
    Map<String, byte[]> results = api.results(id);
    assertThat(results.keySet())
        .filteredOn(path -> path.contains("result-"))
        .hasSize(name.equals("collecting") ? 2 * MANY_FILES : 2);
    int lines = Stage.linesIn(new String(results.get("site-b/result-1-0"), UTF_8));
    Stage.assertPrinted(name.equals("running") ? waiter.finish() : printedBy(id), lines);
  }

  private Result printedBy(long id) {
    return new Result("job " + id, api.job(id).exitStatus(), log(id, "STDOUT"), log(id, "STDERR"));
  }

  /** Site by site, since one's pieces may fall inside the other's lines. */
  private String log(long id, String stream) {
    return SITE_NAMES.stream()
        .map(site -> "/jobs/%d/log?site=%s&stream=%s".formatted(id, site, stream))
        .map(path -> api.get(path).expect(200).text())
        .collect(Collectors.joining());
  }

  /** A site removes a part's folder once the portal has all of it. */
  private void assertNoPartHasEnded() {
    assertThat(partFolders()).isEqualTo(startedParts);
  }

  private List<Set<String>> partFolders() {
    return SITE_NAMES.stream()
        .map(site -> Set.of(portal.file("sites/" + site + "/parts").toFile().list()))
        .toList();
  }

  private void submit(String name, int filesPerRank, Object... files) {
    List<String> arguments = stage.arguments(name, filesPerRank);
    jobs.put(
        name,
        api.submit(SITES, "program", stage.program(), "arguments", arguments, "files", files));
  }

  private void awaitParts(String name, PartState... wanted) {
    api.await(jobs.get(name), job -> states(job).equals(List.of(wanted)));
  }

  private static List<PartState> states(JobView job) {
    return job.parts().stream().map(JobView.PartView::state).toList();
  }

  private List<ProcessId> agents() {
    return SITE_NAMES.stream()
        .map(site -> ProcessId.parse(here.read("data/sites/" + site + "/lock")).orElseThrow())
        .toList();
  }

  private void signalPortal(String signal) {
    here.command("kill", "-" + signal, portal.process().handle().pid()).run().succeeded();
  }
}
