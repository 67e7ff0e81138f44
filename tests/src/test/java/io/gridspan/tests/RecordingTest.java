package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.PrintedTrace;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A trace holds exactly what its program says that it did. */
final class RecordingTest {
  private static final String SKEW = "unshare --time --fork --kill-child --monotonic ";
  private static final Duration ALIGNMENT = Duration.ofMillis(100);

  @RegisterExtension final Workspace here = new Workspace();

  /** Site a's gateway is a day ahead of the home's, and site b's ranks an hour ahead of theirs. */
  @Test
  void sitesWithTheirOwnFoldersAndClocksMakeOneTraceAtHome() throws IOException {
    boolean skews = here.command((Object[]) (SKEW + "1 true").split(" ")).run().status() == 0;
    Job job =
        here.job("a:2:openmpi@127.0.0.1:" + Workspace.freePort() + " b:2:mpich")
            .with("--trace", "trace", "--home", "b")
            .running(Programs.c("recorded"), "all");
    if (skews && Mpi.MPICH.prefix().isEmpty()) {
      job.with("--launcher", "b=" + SKEW + "3600 " + Mpi.MPICH.tool("mpiexec"));
    }
    Command first = inOwnFolder(job, "a");
    Running a = (skews ? first.behind((Object[]) (SKEW + 86_400).split(" ")) : first).start();
    assertThat(inOwnFolder(job, "b").run().succeeded().err()).doesNotContain("trace");
    a.finish().passedOn(4);

    assertThat(here.path("a/trace")).doesNotExist();
    assertThat(here.path("b/trace").toFile().list())
        .containsExactlyInAnyOrder("traces", "traces.def", "traces.otf2");
    PrintedTrace trace = new PrintedTrace(here, "b/trace");
    assertHolds(trace, "a/expected.0", "a/expected.1", "b/expected.2", "b/expected.3");
    assertThat(trace.definitions())
        .containsPattern("Name: \"a\" <\\d+>, Class: \"site\"")
        .containsPattern("Class: \"node\" <\\d+>, Parent: \"site::b\"");
    assertThat(trace.property("MPI")).matches("a: Open MPI .*; b: MPICH .*");
    assumeTrue(skews, "this user cannot make time namespaces, so no clock was skewed");
    assertThat(trace.seconds()).isLessThan(1800);
    assertAligned(trace, "a/ended.0", "a/ended.1", "b/ended.2", "b/ended.3");
  }

  @Test
  @Tag("long")
  void oneSiteAlsoHasPersistentRequestsIntercommunicatorsAndFiles() {
    recordInside(Mpi.OPENMPI);
  }

  @Test
  @Tag("long")
  void theSameWithMpich() {
    recordInside(Mpi.MPICH);
  }

  @Test
  @Tag("long")
  void fortranIsRecordedWithoutWhatItsBindingsCall() {
    String program = Programs.fortranWithRegions("recorded");
    here.job("mpi:1:openmpi mpi_f08:1:openmpi mpi.:1:mpich mpi_f08.:1:mpich")
        .with("--trace", "trace")
        .running(program, "{site}")
        .pass();

    List<String> expected = new ArrayList<>();
    for (int rank = 0; rank < 4; rank++) {
      String calls =
          "Init Comm_rank Comm_size Comm_get_attr Type_contiguous Type_commit Sendrecv Alltoallv"
              + " Wtime Finalize";
      for (String function : calls.split(" ")) {
        expected.add("calls " + rank + " MPI_" + function + " 1");
      }
      expected.add("calls " + rank + " exchange 1");
      expected.add("message MPI_COMM_WORLD %d %d 5 16".formatted(rank, (rank + 1) % 4));
      expected.add("collective " + rank + " ALLTOALLV MPI_COMM_WORLD NONE 16 16");
    }
    assertThat(new PrintedTrace(here, "trace").facts())
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  @Tag("long")
  void regionsDoNothingWhereNobodyRecords() {
    String program = Programs.c("recorded");
    here.job("a:1:openmpi b:1:mpich").running(program, "all").pass();
    here.command(Mpi.MPICH.tool("mpiexec"), "-n", 2, Programs.builtFor(Mpi.MPICH, program))
        .run()
        .passedOn(2);
  }

  @Test
  @Tag("long")
  void everyMessageOfTheRandomTestHasBothEnds() {
    here.job("a:3:openmpi b:2:mpich")
        .with("--trace", "trace")
        .running(Programs.c("random"), 1, 300)
        .whole()
        .env("OMPI_MCA_coll", "basic,libnbc,self")
        .run()
        .succeeded();
    assertWhole(new PrintedTrace(here, "trace"));
  }

  private Command inOwnFolder(Job job, String site) throws IOException {
    return job.as(site).behind("env", "-C", Files.createDirectory(here.path(site)));
  }

  private void recordInside(Mpi mpi) {
    Job job = here.job("a:4:" + mpi).with("--trace", "trace");
    job.running(Programs.c("recorded"), "inside").whole().run().passedOn(4);
    assertHolds(
        new PrintedTrace(here, "trace"),
        IntStream.range(0, 4).mapToObj(rank -> "expected." + rank).toArray(String[]::new));
  }

  private void assertHolds(PrintedTrace trace, String... files) {
    assertThat(trace.facts().stream().sorted())
        .containsExactlyElementsOf(
            Stream.of(files).flatMap(file -> here.read(file).lines()).sorted().toList());
    assertWhole(trace);
  }

  /**
   * One offset must take every rank's last event to the time of day at which the rank saw it
   * happen. The allowance is for a machine so busy that every round trip waits for a core.
   */
  private void assertAligned(PrintedTrace trace, String... files) {
    long least = Long.MIN_VALUE;
    long most = Long.MAX_VALUE;
    for (int rank = 0; rank < files.length; rank++) {
      long[] around = here.read(files[rank]).lines().mapToLong(Long::parseLong).toArray();
      least = Math.max(least, around[0] - trace.lastTimeOf(rank));
      most = Math.min(most, around[1] - trace.lastTimeOf(rank));
    }
    assertThat(Duration.ofNanos(least - most)).isLessThan(ALIGNMENT);
    assertThat(Duration.ofNanos(Long.parseLong(trace.property("LONGEST_MOVE_NS"))))
        .isLessThan(ALIGNMENT);
  }

  private static void assertWhole(PrintedTrace trace) {
    assertThat(trace.property("PARTIAL")).isEmpty();
    assertThat(trace.receives()).isNotEmpty().hasSameSizeAs(trace.sends());
    trace.assertCausal();
  }
}
