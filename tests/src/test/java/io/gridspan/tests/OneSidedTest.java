package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Sanitizer;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Windows that span sites, with Open MPI at one site and MPICH at another. */
final class OneSidedTest {
  private static final String PAIR = "a:1:openmpi b:1:mpich";
  private static final String FOUR = "a:2:openmpi b:2:mpich";

  @RegisterExtension final Workspace here = new Workspace();

  private static List<String> conformancePrograms() {
    return List.of("window_sync", "window_operations", "window_errors");
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("conformancePrograms")
  void conforms(String program) {
    here.job(FOUR).running(Programs.c(program), "{site}").pass();
  }

  @Test
  void randomEpochsMatchTheModel() {
    random("a:1:openmpi b:2:mpich", Programs.c("random_windows"), 1, 40).pass();
  }

  @ParameterizedTest(name = "seed {0} on {1}")
  @CsvSource({"2, a:3:openmpi b:2:mpich", "3, a:1:mpich b:2:openmpi c:2:mpich"})
  @Tag("long")
  void moreRandomEpochsMatchTheModel(int seed, String sites) {
    random(sites, Programs.c("random_windows"), seed, 300).pass();
  }

  @Test
  @Tag("long")
  void randomEpochsMatchTheModelWithTheLeastCredit() {
    Job job = random("a:2:openmpi b:2:openmpi", Programs.c("random_windows"), 4, 100);
    job.passed(job.whole().env("GRIDSPAN_CFLAGS", "-DGS_MAX_ALLOWANCE=2048").run());
  }

  @Test
  @Tag("long")
  void isCleanUnderAddressSanitizer() throws IOException {
    for (String program : conformancePrograms()) {
      Job cases = here.job("a:2:mpich b:3:openmpi").running(Programs.sanitized(program), "{site}");
      cases.passed(Sanitizer.run(here, cases.whole()));
    }
    Job epochs = random(FOUR, Programs.sanitized("random_windows"), 5, 100);
    epochs.passed(Sanitizer.run(here, epochs.whole()));
  }

  @Test
  void threadsShareAWindow() {
    load(FOUR, "threads").pass();
  }

  /** Under threads these components of Open MPI cannot make a window of the program's memory. */
  @Test
  @Tag("long")
  void needsNoParticularComponentOfOpenMpi() {
    Job job = load(FOUR, "threads");
    job.passed(job.whole().env("OMPI_MCA_osc", "sm,pt2pt").run());
  }

  /** 1,000 idle epochs, then 1,000 puts of 128 bytes whose type alone takes 256 to describe. */
  @Test
  void idleEpochsAreFreeAndSmallPutsShareMessagesAndTheirType() {
    load(PAIR, "thrift").pass();
    Link link = Link.between("a", "b", here.read("stats.json"));
    assertThat(link.messages()).isLessThan(30);
    assertThat(link.payloadBytes()).isBetween(128_000L, 160_000L);
  }

  @Test
  void accessOutOfRangeEndsTheJobByName() {
    load(PAIR, "overstep")
        .whole()
        .run()
        .failedSaying("rank 0", "MPI_Put failed", "outside the 8 bytes of rank 1");
  }

  @Test
  @Tag("long")
  void waitsEndAndLocksAreReleasedWhenAWorldIsKilled() {
    Job job = here.job("a:2:openmpi b:1:mpich").with("--separate-worlds");
    Result result = job.running(Programs.c("window_loss"), "{site}").whole().run();
    assertThat(result.exitedWith(137).err()).contains("site b", "killed by signal 9");
    assertThat(result.out()).contains("window_loss: ok on 3 ranks");
  }

  @Test
  @Tag("long")
  void millionsOfOperationsBehindALockTakeBoundedMemory() {
    load("a:2:openmpi b:1:mpich", "flood").pass();
  }

  @Test
  @Tag("long")
  void operationsOverTwoGibibytesNeedNoSecondCopy() {
    load("a:1:mpich b:1:openmpi", "huge").pass();
    assertThat(Link.between("a", "b", here.read("stats.json")).payloadBytes())
        .isGreaterThan(2 * (2L << 30));
  }

  private Job random(String sites, String program, int seed, int epochs) {
    return here.job(sites).running(program, seed, epochs);
  }

  private Job load(String sites, String scenario) {
    return here.job(sites).running(Programs.c("window_loads"), scenario);
  }
}
