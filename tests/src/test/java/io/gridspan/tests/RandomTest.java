package io.gridspan.tests;

import static io.gridspan.tests.support.RandomDigests.withSoundCollectives;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.tests.support.Command;
import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.RandomDigests;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Sanitizer;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Random messages and collectives give the same digests across sites as under a plain mpiexec. */
final class RandomTest {
  private static final int STEPS = 500;
  private static final List<String> LAYOUTS =
      List.of(
          "a:3:openmpi b:2:mpich",
          "a:1:mpich b:3:openmpi c:2:mpich",
          "a:1:openmpi b:4:mpich",
          "a:2:openmpi b:1:openmpi c:1:mpich");

  @RegisterExtension final Workspace here = new Workspace();

  static Stream<Arguments> seeds() {
    return IntStream.range(0, Integer.getInteger("gridspan.seeds", LAYOUTS.size()))
        .mapToObj(i -> Arguments.of(i + 1, LAYOUTS.get(i % LAYOUTS.size())));
  }

  @Test
  void matchesPlainMpiOnThreeSites() throws IOException {
    compare(100, LAYOUTS.get(1), Boolean.getBoolean("gridspan.asan"));
  }

  @ParameterizedTest(name = "seed {0} on {1}")
  @MethodSource("seeds")
  @Tag("long")
  void matchesPlainMpi(int seed, String sites) throws IOException {
    compare(seed, sites, Boolean.getBoolean("gridspan.asan"));
  }

  @ParameterizedTest(name = "seed {0} on {1}")
  @CsvSource({"101, a:2:mpich b:3:openmpi", "102, a:2:openmpi b:1:mpich c:3:mpich"})
  @Tag("long")
  void isCleanUnderAddressSanitizer(int seed, String sites) throws IOException {
    compare(seed, sites, true);
  }

  /** Thousands of ranks get the least allowance, with which nearly every message is pulled. */
  @Test
  @Tag("long")
  void matchesPlainMpiWithTheLeastCredit() {
    int seed = 103;
    Job job = here.job("a:2:openmpi b:1:openmpi c:2:openmpi");
    Command command = job.running(Programs.c("random"), seed, STEPS).whole();
    command = withSoundCollectives(command).env("GRIDSPAN_CFLAGS", "-DGS_MAX_ALLOWANCE=2048");
    assertThat(RandomDigests.in(job.passed(command.run()).out()))
        .hasSize(job.ranks())
        .isEqualTo(RandomDigests.ofPlainMpi(here, job.ranks(), seed, STEPS));
  }

  private void compare(int seed, String sites, boolean sanitize) throws IOException {
    String program = sanitize ? Programs.sanitized("random") : Programs.c("random");
    Job job = here.job(sites).running(program, seed, STEPS);
    Command command = withSoundCollectives(job.whole());
    Result across = job.passed(sanitize ? Sanitizer.run(here, command) : command.run());
    assertThat(RandomDigests.in(across.out()))
        .hasSize(job.ranks())
        .isEqualTo(RandomDigests.ofPlainMpi(here, job.ranks(), seed, STEPS));
  }
}
