package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.PrintedTrace;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes wrong with a job or its recording leaves a legal trace that says so. */
final class FailedRecordingTest {
  private static final int RANKS = 4;
  private static final int ROUNDS = 200;

  @RegisterExtension final Workspace here = new Workspace();
  private final String program = Programs.c("recorded");

  @Test
  void aKilledRankLosesNothingAndAnEarlierTraceIsKept() {
    here.write("trace/traces.otf2", "precious");
    Running job = job("", "hang").whole().start();
    long victim = awaitHanging(job, job, 2);
    assertThat(ProcessHandle.of(victim).orElseThrow().destroyForcibly()).isTrue();

    assertThat(job.finish().exitedWith(137).err())
        .contains("moved the earlier trace to trace/earlier-1", "the trace is partial");
    assertThat(here.read("trace/earlier-1/traces.otf2")).isEqualTo("precious");
    assertReachesTheHang("rank 2 at site b", "SIGKILL");
  }

  @Test
  @Tag("long")
  void aCrashLosesNothing() {
    Running job = job("", "hang").whole().start();
    here.command("kill", "-SEGV", awaitHanging(job, job, 1)).run().succeeded();
    job.finish().exitedWith(139);
    assertReachesTheHang("rank 1 at site a", "SIGSEGV");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("long")
  void anAbortOrASignalLosesNothing(boolean aborts) {
    Running job = job("", "hang").whole().start();
    awaitHanging(job, job, 0);
    if (aborts) {
      here.write("go", "");
    } else {
      job.handle().destroy();
    }
    job.finish().exitedWith(aborts ? 7 : 143);
    assertReachesTheHang(aborts ? "MPI_Abort" : "SIGTERM");
  }

  @ParameterizedTest(name = "site {0}")
  @ValueSource(strings = {"a", "b"})
  @Tag("long")
  void aKilledSiteKeepsWhatHadReachedHome(String killed) {
    Job job = job("@127.0.0.1:" + Workspace.freePort(), "hang");
    Running a = job.as("a").start();
    Running b = job.as("b").start();
    awaitHanging(a, b, 0);
    assertThat(
            Await.until(
                Duration.ofMinutes(1),
                () -> here.read("trace/traces.records").split("hanging", -1).length > RANKS))
        .isTrue();
    (killed.equals("a") ? a : b).handle().destroyForcibly();
    (killed.equals("a") ? b : a).finish().exitedWith(1);
    if (killed.equals("a")) {
      a.finish();
      here.gridspan("trace", "recover", "trace").run().succeeded();
    }
    assertReachesTheHang(killed.equals("a") ? "gateway was killed" : "lost site b");
  }

  @Test
  @Tag("long")
  void aSizeLimitEndsTheRecordingAndNotTheJob() {
    assertEndedEarly(job("", "steady").with("--trace-limit", "300k").pass(), "their limit");
  }

  @Test
  @Tag("long")
  void soDoesAFullDisk() {
    String script =
        "mkdir small && mount -t tmpfs -o size=4m none small && ln -s small trace || exit 99;"
            + " \"$@\" && rm trace && cp -r small trace";
    Result result =
        job("", "steady").whole().behind("unshare", "--mount", "sh", "-c", script, "-").run();
    assumeTrue(!result.err().startsWith("unshare:"), "this user cannot mount a small disk");
    assertEndedEarly(result.passedOn(RANKS), "the disk is nearly full");
  }

  @Test
  @Tag("long")
  void sitesMustAgreeOnRecording() {
    String program = Programs.c("random");
    String sites = "a:1:openmpi@127.0.0.1:" + Workspace.freePort() + " b:1:mpich";
    Running a = here.job(sites).with("--trace", "trace").running(program).as("a").start();
    here.job(sites).running(program).as("b").run().failedSaying("the same --trace and --home");
    a.finish().failedSaying("the same --trace and --home");
    assertThat(here.path("trace")).isEmptyDirectory();
  }

  @Test
  @Tag("long")
  void wrongOptionsAreNamedBeforeAnyRankStarts() {
    here.write("file", "precious");
    here.write("results/traces/notes", "precious");
    assertRefused("cannot record in file", "--trace", "file");
    assertRefused("'traces' is in the way", "--trace", "results");
    assertRefused("no site 'c'", "--trace", "trace", "--home", "c");
    assertRefused("a size like 500M", "--trace", "trace", "--trace-limit", "lots");
    assertRefused("--trace-limit needs --trace", "--trace-limit", "1G");
    assertThat(here.read("file") + here.read("results/traces/notes"))
        .isEqualTo("precious".repeat(2));
    assertThat(here.path("trace")).doesNotExist();
  }

  private void assertRefused(String cause, Object... options) {
    Result result =
        here.gridspan("run", "--site", "a:1").add(options).add("--", "echo", "ran").run();
    assertThat(result.exitedWith(2).err()).contains(cause);
    assertThat(result.out()).isEmpty();
  }

  private Job job(String address, String mode) {
    return here.job("a:2:openmpi" + address + " b:2:mpich")
        .with("--trace", "trace")
        .running(program, mode);
  }

  /** Returns one rank's process id. */
  private static long awaitHanging(Running a, Running b, int rank) {
    return IntStream.range(0, RANKS)
        .mapToObj(each -> (each < 2 ? a : b).await("rank " + each + " has the process id (\\d+)\n"))
        .mapToLong(match -> Long.parseLong(match.group(1)))
        .toArray()[rank];
  }

  private void assertReachesTheHang(String... cause) {
    PrintedTrace trace = new PrintedTrace(here, "trace");
    assertThat(trace.property("PARTIAL")).contains(cause);
    assertThat(trace.sends()).hasSize(RANKS * ROUNDS).hasSameSizeAs(trace.receives());
    for (int rank = 0; rank < RANKS; rank++) {
      assertThat(trace.facts()).contains("calls " + rank + " hanging 1");
    }
    trace.assertCausal();
  }

  private void assertEndedEarly(Result result, String cause) {
    assertThat(result.err()).contains("the recording ends here, and the job goes on", cause);
    PrintedTrace trace = new PrintedTrace(here, "trace");
    assertThat(trace.property("PARTIAL")).contains(cause);
    assertThat(trace.enters()).isBetween(10_000L, 1_000_000L);
  }
}
