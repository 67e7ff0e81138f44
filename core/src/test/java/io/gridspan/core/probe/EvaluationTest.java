package io.gridspan.core.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.gridspan.core.job.Sites;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EvaluationTest {
  private static final String OUTPUT =
      """
      site a 1
      host a alpha
      mpi a MPICH Version:\t4.0.2
      tcp a wmem 4096\t16384\t1000
      tcp a rmem 4096\t131072\t6291456
      spawn a 0 0.5
      tcp a wmem 4096 16384 4194304
      spawn a 0.25 0.125
      site b 1
      host b beta
      mpi b Open MPI v4.1.4
      spawn b 0 0.5
      stream a b 3e7
      stream b a 1e7
      point a b 1 0.02
      point a b 1000001 0.07
      work a b 8 1e-6
      work a b 32768 2e-5
      lap * ring 4 0.04
      swap * ring-0 1000 0.02
      swap * random-6 1000 0.02
      end
      """
          .replaceAll("(?m)^(?=.)", "probe: ");

  private static ProbeResult evaluate(String output) {
    return Evaluation.of(Sites.parse("a:1", "b:1"), output, List.of(), Instant.EPOCH);
  }

  @Test
  void readsEveryKindOfLine() {
    ProbeResult result = evaluate(OUTPUT);

    assertThat(result.failedHop()).isEmpty();
    assertThat(result.sites())
        .containsExactly(
            new ProbedSite(
                "a",
                1,
                "alpha",
                "MPICH Version: 4.0.2",
                new TcpLimits(4194304, 6291456, true, true, "", List.of())),
            new ProbedSite("b", 1, "beta", "Open MPI v4.1.4", null));
    assertThat(result.spawns().get(0)).isEqualTo(new Spawn("a", 1, 0.25, 0.125));
    Fit fit = result.path("b", "a").orElseThrow().fit();
    assertThat(fit.seconds(2_000_000)).isCloseTo(0.12, withinPercentage(0.01));
    assertThat(fit.streamBytesPerSecond()).isCloseTo(1.5e7, withinPercentage(0.01));
    assertThat(result.patterns())
        .containsExactly(new Pattern("", "ring", 2, List.of(new Point(4, 0.04))));
    assertThat(result.effectiveBandwidths().get(0).bytesPerSecond())
        .isCloseTo(200_000, withinPercentage(0.01));
  }

  @Test
  void aLaunchersOwnWordsAndLineEndsChangeNothing() {
    String tagged = OUTPUT.replace("probe: ", "[1,0]<stdout>:probe: ").replace("\n", "\r\n");

    assertThat(evaluate("Welcome to the cluster\n" + tagged)).isEqualTo(evaluate(OUTPUT));
  }

  @Test
  void outputThatIsCutShortIsAFailure() {
    for (int length = 0; length < OUTPUT.length() - 1; length++) {
      assertThat(evaluate(OUTPUT.substring(0, length)).failedHop().orElseThrow().detail())
          .contains("cannot be read", "'end'");
    }
  }

  /** In a portal it comes from a site that may be someone else's. */
  @Test
  void damagedOutputGivesAResultOrAFailedHop() {
    List<String> junk =
        List.of("", "0", "-1", "NaN", "1e999", "1e-320", "\0", "\n", "x".repeat(9000));
    int failures = 0;
    for (int seed = 0; seed < 1000; seed++) {
      Random random = new Random(seed);
      List<String> words = new ArrayList<>(List.of(OUTPUT.split("(?<=\\s)|(?=\\s)", -1)));
      words.set(random.nextInt(words.size()), junk.get(random.nextInt(junk.size())));
      Collections.swap(words, random.nextInt(words.size()), random.nextInt(words.size()));

      ProbeResult result = evaluate(String.join("", words));

      assertThat(result.paths()).as("seed %d", seed).hasSize(result.failedHop().isEmpty() ? 1 : 0);
      failures += result.hops().size();
    }
    assertThat(failures).isBetween(100, 999);
  }
}
