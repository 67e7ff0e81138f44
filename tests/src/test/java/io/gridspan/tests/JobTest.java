package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.FaultyProxy;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job inherits, prints and returns, and the options that shape it. */
final class JobTest {
  private static final String MIXED = "a:2:openmpi b:2:mpich";
  private static final long TRANSFER_BYTES = 16 << 20;

  @RegisterExtension final Workspace here = new Workspace();
  private final String program = Programs.c("job");

  @Test
  void ranksInheritFolderEnvironmentAndArguments() {
    Job job = here.job(MIXED).running(program, "describe", "{site}-{mpi}", "two words", "", ":");
    Result result = job.passed(job.whole().env("GREETING", "good day").run());
    for (int rank = 0; rank < 4; rank++) {
      String site = rank < 2 ? "a" : "b";
      Mpi mpi = rank < 2 ? Mpi.OPENMPI : Mpi.MPICH;
      assertThat(result.out())
          .contains("rank %d runs %s on ".formatted(rank, mpi))
          .contains(
              "rank %d is in %s with good day and [%s-%s] [two words] [] [:]\n"
                  .formatted(rank, here.path(""), site, mpi));
    }
    assertThat(result.err().lines())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 4).mapToObj(rank -> "rank " + rank + " complains").toList());
  }

  @ParameterizedTest
  @EnumSource
  void theProgramChoosesTheMpi(Mpi mpi) {
    Result result = here.job("a:1 b:2").running(Programs.builtFor(mpi, program), "describe").pass();
    assertThat(result.out()).contains("rank 0 runs " + mpi, "rank 2 runs " + mpi);
  }

  @ParameterizedTest
  @EnumSource
  void onlyRankZeroGetsTheInput(Mpi first) {
    Job job = here.job("a:1:" + first + " b:1:" + first.other()).running(program, "read");
    Result result = job.passed(job.whole().input(here.write("input", "ab\n".repeat(10_000))).run());
    assertThat(result.out())
        .contains("rank 0 read 30000 bytes that sum to " + 10_000 * ('a' + 'b' + '\n'))
        .contains("rank 1 read 0 bytes");
  }

  @Test
  void linesOfDifferentSitesArriveWholeAndInOrder() {
    Result result = here.job("a:1:openmpi b:1:mpich").running(program, "chatter", 5000).pass();
    for (String rank : List.of("rank 0 line ", "rank 1 line ")) {
      assertThat(result.out().lines().filter(line -> line.startsWith(rank)))
          .containsExactlyElementsOf(
              IntStream.range(0, 5000)
                  .mapToObj(line -> rank + line + " of many that must arrive whole")
                  .toList());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void statusAfterFinalizeIsTheJobs(int rank) {
    Job job = here.job(MIXED).running(program, "status", rank, 5);
    assertThat(job.whole().run().exitedWith(5).out()).contains("job: ok on 4 ranks");
    job.assertSpanned();
  }

  @Test
  void oneSiteIsAJobToo() {
    here.job("a:2:mpich").running(program, "noise").whole().run().passedOn(2);
    assertThat(Link.parse(here.read("stats.json"))).isEmpty();
  }

  @ParameterizedTest(name = "{0} first")
  @CsvSource({"a, b", "b, a"})
  @Tag("long")
  void sitesStartApartInAnyOrder(String early, String late) {
    String address = "127.0.0.1:" + Workspace.freePort();
    Job job = here.job("a:2:openmpi@" + address + " b:1:mpich").running(program, "describe");
    Running first = job.as(early).start();
    first.await("waiting for site " + late + ".*" + Pattern.quote(address) + ".* 300 s");
    Running second = job.as(late).start();
    Running a = early.equals("a") ? first : second;
    Running b = early.equals("a") ? second : first;
    assertThat(job.passed("a", a, b).both()).contains("rank 1 runs").doesNotContain("rank 2");
    assertThat(b.finish().both()).contains("rank 2 runs mpich").doesNotContain("rank 0", "rank 1");
  }

  @Test
  @Tag("long")
  void threeSitesStartApart() {
    Job job =
        here.job(
                "a:1:mpich b:2:openmpi@127.0.0.1:%d c:1:mpich@127.0.0.1:%d"
                    .formatted(Workspace.freePort(), Workspace.freePort()))
            .running(program, "noise");
    job.passed("a", job.as("a").start(), job.as("b").start(), job.as("c").start());
    assertThat(Link.between("a", "c", here.read("a-stats.json")).payloadBytes())
        .isGreaterThanOrEqualTo(TRANSFER_BYTES);
  }

  @Test
  void statisticsCountEachDirection() {
    here.job(MIXED).with("--compress", "off").running(program, "smooth").pass();
    Link out = Link.between("a", "b", here.read("stats.json"));
    Link back = Link.between("b", "a", here.read("stats.json"));
    assertThat(out.payloadBytes()).isBetween(TRANSFER_BYTES, TRANSFER_BYTES + 65_536);
    assertThat(out.wireBytes()).isBetween(out.payloadBytes(), out.payloadBytes() * 21 / 20);
    assertThat(out.messages()).isPositive();
    assertThat(back.payloadBytes()).isBetween(1L, 65_536L);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({"smooth, 0, 50", "noise, 100, 105"})
  @Tag("long")
  void slowLinkCompressesWhatShrinks(String data, int leastPercent, int mostPercent)
      throws IOException {
    int port = Workspace.freePort();
    try (FaultyProxy proxy = new FaultyProxy(port).slow()) {
      String sites = "a:1:openmpi b:1:mpich@127.0.0.1:" + proxy.port();
      Job job = here.job(sites).running(program, data);
      Job listener = here.job(sites).with("--bind", "127.0.0.1:" + port).running(program, data);
      job.passed("a", job.as("a").start(), listener.as("b").start());
      Link link = Link.between("a", "b", here.read("a-stats.json"));
      assertThat(link.payloadBytes()).isGreaterThanOrEqualTo(TRANSFER_BYTES);
      assertThat(List.of(link.wireBytes(), proxy.bytesToServer()))
          .allSatisfy(
              bytes ->
                  assertThat(100 * bytes / TRANSFER_BYTES)
                      .isBetween((long) leastPercent, (long) mostPercent));
    }
  }

  @Test
  void siteWithoutNativeEpollMeetsOneWithIt() {
    Job job =
        here.job("a:2:openmpi@127.0.0.1:" + Workspace.freePort() + " b:2:mpich")
            .running(program, "linger");
    Running nio =
        job.as("a").env("GRIDSPAN_JAVA_OPTIONS", "-Dio.netty.transport.noNative=true").start();
    Running epoll = job.as("b").start();
    nio.await("rank 0 has process id");
    assertThat(nio.proc("maps")).doesNotContain("native_epoll");
    assertThat(epoll.proc("maps")).contains("native_epoll", "netty_tcnative");
    here.write("leave", "");
    job.passed("a", nio, epoll);
  }

  @Test
  void nioCarriesLargeMessages() {
    Job job = here.job(MIXED).running(program, "noise");
    job.passed(
        job.whole().env("GRIDSPAN_JAVA_OPTIONS", "-Dio.netty.transport.noNative=true").run());
  }

  @Test
  void sitesOwnLauncherAndArgumentsAreUsed() {
    Path launcher =
        here.writeScript("launch", "echo \"$1\" >asked\nexec mpiexec.mpich -n \"$@\"\n");
    Result result =
        here.job("a:1:openmpi b:3:mpich")
            .with("--launcher", "b=" + launcher + " {ranks}")
            .with("--launcher-args", "a=-x 'GREETING=from a'")
            .running(program, "describe")
            .pass();
    assertThat(here.read("asked")).isEqualTo("3\n");
    assertThat(result.out()).containsPattern("rank 0 .* with from a").containsOnlyOnce("from a");
  }

  @Test
  void keysAreFreshPrivateAndNeverOverwritten() throws IOException {
    here.key("first");
    here.key("second");
    String first = here.read("first");
    assertThat(List.of(first, here.read("first.relay"), here.read("second")))
        .doesNotHaveDuplicates();
    for (String name : List.of("first", "first.relay")) {
      assertThat(Files.getPosixFilePermissions(here.path(name)))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
    here.gridspan("keygen", "first").run().failedSaying("first");
    assertThat(here.read("first")).isEqualTo(first);
  }

  @Test
  void versionAndHelpGoToStandardOutput() {
    assertThat(here.gridspan("--version").run().succeeded().out()).containsPattern("\\d+\\.\\d+");
    assertThat(here.gridspan("run", "--help").run().succeeded().out()).contains("--site", "--as");
  }

  /** The mean is that of a plain mpiexec, on any number of ranks. */
  @Test
  void exampleRuns() {
    assertThat(here.gridspan("example").run().succeeded().out())
        .contains("rank 3:   0.13 degrees", "on 4 ranks: 20.8172 degrees");
  }
}
