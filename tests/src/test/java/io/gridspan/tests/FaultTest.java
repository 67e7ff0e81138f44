package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Invariant 8: a crash, abort or lost site ends the whole job and names the site, rank and cause.
 * The workspace checks after each test that no process is left.
 */
final class FaultTest {
  private static final String MIXED = "a:2:openmpi b:2:mpich";

  @RegisterExtension final Workspace here = new Workspace();
  private final String program = Programs.c("job");

  @ParameterizedTest(name = "{0} at rank {1}")
  @CsvSource({
    "abort, 1, 42, 42, MPI_Abort",
    "abort, 2, 7, 7, MPI_Abort",
    "abort-self, 3, 9, 9, MPI_Abort",
    "crash, 0, 0, 139, SIGSEGV",
    "crash, 3, 0, 139, SIGSEGV",
    "quit, 1, 0, 1, without calling MPI_Finalize",
    "quit, 2, 3, 3, without calling MPI_Finalize",
  })
  void failingRankEndsTheJob(String how, int rank, int code, int status, String cause) {
    Result result = here.job(MIXED).running(program, how, rank, code).whole().run();
    result.exitedWith(status).failedSaying(name(rank), cause);
    assertThat(result.out())
        .contains("rank " + rank + " has process id")
        .doesNotContain("survived");
  }

  @ParameterizedTest(name = "{0} at rank {1}")
  @CsvSource({"bad-rank, 1, MPI_Send", "window, 0, MPI_Win_create", "window, 3, MPI_Win_create"})
  void fatalErrorNamesTheFunction(String how, int rank, String function) {
    Result result = here.job(MIXED).running(program, how, rank).whole().run();
    assertThat(result.failedSaying(name(rank), function).out()).doesNotContain("survived");
  }

  @Test
  void abortReachesASiteStartedApart() {
    Job job = apart().running(program, "abort", 3, 42);
    for (Running site : List.of(job.as("a").start(), job.as("b").start())) {
      site.finish().exitedWith(42).failedSaying(name(3), "MPI_Abort");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  @Tag("long")
  void killedRankEndsStubbornOnes(int rank) {
    Running job = here.job(MIXED).running(program, "stubborn").whole().start();
    awaitChildren(job, 0, 4);
    assertThat(processOf(job, rank).destroyForcibly()).isTrue();
    job.finish().exitedWith(137).failedSaying(name(rank), "SIGKILL");
  }

  @ParameterizedTest(name = "site {0}")
  @CsvSource({"a, 0", "b, 2"})
  void killedLauncherEndsTheJob(String site, int rank) {
    Running job = here.job(MIXED).running(program, "stubborn").whole().start();
    awaitChildren(job, 0, 4);
    ProcessHandle launcher = processOf(job, rank);
    while (launcher.parent().orElseThrow().pid() != job.handle().pid()) {
      launcher = launcher.parent().orElseThrow();
    }
    assertThat(launcher.destroyForcibly()).isTrue();
    job.finish().failedSaying("site " + site);
  }

  @Test
  void killedJvmTakesItsRanksAlong() {
    Running job = here.job(MIXED).running(program, "stubborn").whole().start();
    awaitChildren(job, 0, 4);
    assertThat(here.processes()).contains(processOf(job, 0), processOf(job, 3));
    job.handle().destroyForcibly();
    job.finish().exitedWith(137);
    here.assertNothingRuns();
  }

  @ParameterizedTest(name = "site {0}")
  @CsvSource({"a, b", "b, a"})
  void killedSiteEndsTheOther(String lost, String left) {
    Job job = apart().with("--silence", 3600).running(program, "linger");
    Running victim = job.as(lost).start();
    Running survivor = job.as(left).start();
    survivor.await("has process id");
    victim.handle().destroyForcibly();
    victim.finish().exitedWith(137);
    survivor.finish().failedSaying("lost site " + lost, "its gateway was killed");
  }

  @Test
  @Tag("long")
  void frozenSiteIsGivenUp() {
    Job job = apart().with("--silence", 3).running(program, "linger");
    Running survivor = job.as("a").start();
    Running frozen = job.as("b").start();
    survivor.await("has process id");
    signal("STOP", frozen);
    survivor.finish().failedSaying("site b", "3 s");
    signal("CONT", frozen);
    frozen.finish().failedSaying("site");
  }

  @ParameterizedTest(name = "SIG{0}")
  @CsvSource({"INT, 130", "TERM, 143"})
  void signalEndsEverySite(String signal, int status) {
    Running job = here.job(MIXED).running(program, "stubborn").whole().start();
    awaitChildren(job, 0, 4);
    signal(signal, job);
    job.finish().exitedWith(status).failedSaying("was ended by");
  }

  @Test
  @Tag("long")
  void controlCReachesASiteStartedApart() {
    Job job = apart().running(program, "stubborn");
    Running a = job.as("a").start();
    Running b = job.as("b").start();
    awaitChildren(a, 0, 2);
    awaitChildren(b, 2, 4);
    signal("INT", b);
    a.finish().exitedWith(130).failedSaying("was ended by", "site b");
    b.finish().exitedWith(130).failedSaying("was ended by", "site b");
  }

  @Test
  void programThatEndsBeforeInitEndsTheJob() {
    Path wrapper = here.writeScript("wrapper", "[ \"$1\" = b ] && exit 3\nexec \"$2\" linger\n");
    Result result =
        here.job("a:2:openmpi b:1:mpich").running(wrapper, "{site}", program).whole().run();
    result.exitedWith(3).failedSaying(name(2), "MPI_Init");
  }

  private Job apart() {
    return here.job("a:2:openmpi@127.0.0.1:" + Workspace.freePort() + " b:2:mpich");
  }

  private static String name(int rank) {
    return "rank " + rank + " at site " + (rank < 2 ? "a" : "b");
  }

  private static void awaitChildren(Running job, int firstRank, int endRank) {
    IntStream.range(firstRank, endRank).forEach(rank -> job.await("child of rank " + rank));
  }

  private static ProcessHandle processOf(Running job, int rank) {
    String id = job.await("(?m)^rank " + rank + " has process id (\\d+)\n").group(1);
    return ProcessHandle.of(Long.parseLong(id)).orElseThrow();
  }

  private void signal(String name, Running target) {
    here.command("kill", "-" + name, target.handle().pid()).run().succeeded();
  }
}
