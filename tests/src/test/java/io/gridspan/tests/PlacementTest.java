package io.gridspan.tests;

import static io.gridspan.tests.support.RandomDigests.withSoundCollectives;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.PrintedTrace;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.RandomDigests;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code gridspan run --placement}. */
final class PlacementTest {
  private static final String MIXED = "a:2:openmpi b:2:mpich";

  /** Each process gets another rank than it would without a placement. */
  private static final String CROSSED = "a: 1,3\nb: 0,2\n";

  @RegisterExtension final Workspace here = new Workspace();

  /** The file is as Windows would save it. */
  @Test
  void ranksAreWhereTheFileSaysAndRankZeroReadsTheInput() {
    Job job = placed(MIXED, "\uFEFF# crossed\r\nB: 0, 2\r\nA: 1 3\r\n");
    job.with("--command", "a=" + Programs.c("job") + " describe")
        .running(Programs.c("job"), "read");
    Result result = job.passed(job.whole().input(here.write("input", "abc")).run());
    assertThat(result.out())
        .contains("rank 1 runs openmpi", "rank 3 runs openmpi")
        .contains("rank 0 read 3 bytes", "rank 2 read 0 bytes");
  }

  @ParameterizedTest(name = "seed {0} on {1}")
  @CsvSource({"1, a:3:openmpi b:2:mpich", "2, a:1:mpich b:3:openmpi c:2:mpich"})
  @Tag("long")
  void theRandomTestMatchesPlainMpi(int seed, String sites) {
    Job job = placed(sites, shuffled(sites, seed)).running(Programs.c("random"), seed, 500);
    assertThat(RandomDigests.in(job.passed(withSoundCollectives(job.whole()).run()).out()))
        .hasSize(job.ranks())
        .isEqualTo(RandomDigests.ofPlainMpi(here, job.ranks(), seed, 500));
  }

  @Test
  @Tag("long")
  void windowsAndFortranAgree() {
    placed(MIXED, CROSSED).running(Programs.c("random_windows"), 1, 40).pass();
    placed("a:2:openmpi b:3:mpich", "a: 1,4\nb: 0,2-3").running(Programs.fortran("use_mpi")).pass();
  }

  /**
   * Rank 0 is away from the files' home. Open MPI's own MPI-IO fails this program; ROMIO passes.
   */
  @ParameterizedTest
  @ValueSource(strings = {"proxy", "copy", "sparse", "compact"})
  @Tag("long")
  void filesAreThoseOfAPlainMpi(String mode) {
    String program = Programs.c("random_files");
    Job job = placed(MIXED, CROSSED).running(program, 1, 6, mode);
    Command reference = here.plainMpi(4, program).env("OMPI_MCA_io", "romio321").in("plain");
    Result plain = reference.add(1, 6, mode).run().passedOn(4);
    assertThat(RandomDigests.in(job.pass().out()))
        .hasSize(4)
        .containsExactlyInAnyOrderElementsOf(RandomDigests.in(plain.out()));
    assertThat(here.path(mode + ".bin"))
        .hasSameBinaryContentAs(here.path("plain/" + mode + ".bin"));
  }

  /** Of FLOW's 2 x 3 blocks, site b has two thirds of a column, or else a row. */
  @Test
  @Tag("long")
  void aGoodPlacementSendsLess() {
    String sites = "a:4:openmpi b:2:mpich";
    long inOrder = flowBytes(here.job(sites), "before");
    long good = flowBytes(placed(sites, "a: 0-1,3-4\nb: 2,5"), "state");
    // In order, the cut is 2/3 + 1/2 of the domain's side; placed, it is one side.
    assertThat(good).isLessThan(inOrder * 9 / 10);
    assertThat(here.path("state")).hasSameBinaryContentAs(here.path("before"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"abort 1 7", "crash 2", "status 0 3"})
  @Tag("long")
  void aFailureNamesTheRankAsTheProgramKnowsIt(String action) {
    int rank = Integer.parseInt(action.split(" ")[1]);
    Job job = placed(MIXED, CROSSED).running(Programs.c("job"));
    Result result = job.running((Object[]) action.split(" ")).whole().run();
    assertThat(result.status()).isPositive();
    assertThat(result.err())
        .contains("gridspan: rank " + rank + " at site " + "ba".charAt(rank % 2));
  }

  @Test
  @Tag("long")
  void aTraceHasEachRankAtItsSite() {
    placed(MIXED, CROSSED).with("--trace", "trace").running(Programs.c("recorded"), "all").pass();
    PrintedTrace trace = new PrintedTrace(here, "trace");
    assertThat(trace.facts())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 4)
                .boxed()
                .flatMap(r -> here.read("expected." + r).lines())
                .toList());
    trace.assertCausal();
    assertThat(trace.property("PARTIAL")).isEmpty();
    assertThat(IntStream.range(0, 4).mapToObj(trace::siteOf)).containsExactly("b", "a", "b", "a");
  }

  @Test
  @Tag("long")
  void sitesThatStartApartMustAgree() {
    String sites = "a:2:openmpi@127.0.0.1:" + Workspace.freePort() + " b:2:mpich";
    Job job = placed(sites, CROSSED).running(Programs.c("job"), "describe");
    here.write("reworded", "b: 2 0\na: 3,1");
    Job reworded = here.job(sites).with("--placement", "reworded");
    Running a = job.as("a").start();
    job.passed("b", reworded.running(Programs.c("job"), "describe").as("b").start(), a);

    here.write("other", "a: 0,3\nb: 1-2");
    for (Job other : List.of(here.job(sites).with("--placement", "other"), here.job(sites))) {
      a = job.as("a").start();
      Result b = other.running(Programs.c("job"), "describe").as("b").run();
      for (Result site : List.of(b, a.finish())) {
        site.failedSaying("different placements", "'a: 1,3; b: 0,2' at site a", "--placement");
      }
    }
  }

  @Test
  @Tag("long")
  void whatCannotWorkIsRefusedByName() {
    refusal(placed(MIXED, CROSSED).with("--separate-worlds"), "--placement", "--separate-worlds");
    refusal(placed(MIXED, "a: 0-2\nb: 3"), "line 1", "site a has room for 2 ranks");
    refusal(here.job(MIXED).with("--placement", "absent"), "cannot read the placement absent");
    String huge = "a:65536 b:65536 c:65536 d:65536";
    String text = "b: 0-65535\na: 65536-131071\nc: 131072-196607\nd: 196608-262143";
    refusal(placed(huge, text), "at most 250000 ranks");
  }

  private Job placed(String sites, String placement) {
    return here.job(sites).with("--placement", here.write("placement", placement));
  }

  private long flowBytes(Job job, String saved) {
    job.running(Programs.example("flow"), "--size", 96, "--steps", 100, "--columns", 2);
    job.running("--picture", "none", "--checkpoint", saved).whole().run().succeeded();
    return Link.between("a", "b", here.read("stats.json")).payloadBytes();
  }

  private static void refusal(Job job, String... words) {
    assertThat(job.running("true").whole().run().exitedWith(2).err()).contains(words);
  }

  private static String shuffled(String sites, int seed) {
    List<String> owners = new ArrayList<>();
    for (String site : sites.split(" ")) {
      String[] fields = site.split(":");
      owners.addAll(Collections.nCopies(Integer.parseInt(fields[1]), fields[0]));
    }
    Collections.shuffle(owners, new Random(seed));
    assertThat(owners).as("seed %d", seed).isNotEqualTo(owners.stream().sorted().toList());
    StringBuilder text = new StringBuilder();
    IntStream.range(0, owners.size())
        .boxed()
        .collect(Collectors.groupingBy(owners::get))
        .forEach((site, ranks) -> text.append(site + ": " + ranks + "\n"));
    return text.toString().replaceAll("[\\[\\]]", "");
  }
}
