package io.gridspan.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.gridspan.tests.support.Job;
import io.gridspan.tests.support.Link;
import io.gridspan.tests.support.Mpi;
import io.gridspan.tests.support.Programs;
import io.gridspan.tests.support.Result;
import io.gridspan.tests.support.Running;
import io.gridspan.tests.support.Workspace;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The liquid crystal and FLOW of docs/examples. */
final class WorkloadsTest {
  private static final double ROUND_OFF_PERCENT = 1e-10;

  @RegisterExtension final Workspace here = new Workspace();

  @ParameterizedTest
  @ValueSource(strings = {"crystal", "flow"})
  void numericsMatchDifferencesAndExactSolutions(String example) {
    here.command(Programs.builtFor(Mpi.MPICH, numerics(example))).run().passedOn(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"crystal", "flow"})
  @Tag("long")
  void numericsHoldOnSixRanks(String example) {
    here.plainMpi(6, numerics(example)).run().passedOn(6);
  }

  @Test
  void crystalIsTheSameOnOneRankAndAcrossSites() throws IOException {
    Result one = alone("crystal", "--size 10 --picture one.png").succeeded();
    Result across = across("a:2:openmpi b:1:mpich", "crystal", "--size 10");
    assertThat(across.out()).contains("on 3 ranks", "\nconverged after");
    assertSame(across, one, "energy", "residual");
    assertThat(Link.between("b", "a", here.read("stats.json")).payloadBytes())
        .as("a hundred halo planes")
        .isGreaterThan(100 * 40 * 10 * 10);
    assertThat(here.path("preview.png")).hasSameBinaryContentAs(here.path("one.png"));
    assertIsAPicture("preview.png");
  }

  @Test
  void flowRestartsAcrossSitesAndEndsAsOnOneRank() throws IOException {
    Result one = alone("flow", "--size 19 --steps 90 --checkpoint one --picture one.png");
    alone("flow", "--size 19 --steps 41 --checkpoint state --picture none").succeeded();
    Result across =
        across("a:1:mpich b:3:openmpi", "flow", "--restart state --steps 49 --checkpoint state");
    assertThat(across.out()).contains("on 4 ranks, in 2 x 2 blocks", "continuing from step 41");
    assertSame(across, one.succeeded(), "step", "time", "mass", "energy", "drag");
    assertThat(here.path("state")).hasSameBinaryContentAs(here.path("one"));
    assertThat(here.path("preview.png")).hasSameBinaryContentAs(here.path("one.png"));
    assertIsAPicture("preview.png");
  }

  /** The paper's M is NMAX squared over the seconds for 100 steps. */
  @ParameterizedTest
  @ValueSource(ints = {100, 250})
  @Tag("long")
  void flowReportsThePapersMeasure(int steps) {
    Object[] options = words("--size 64 --picture none --steps " + steps);
    Result result = here.plainMpi(2, Programs.example("flow")).add(options).run().succeeded();
    double m = 64 * 64 / (figure(result, "elapsed") * 100 / steps);
    assertThat(figure(result, "M")).isCloseTo(m, withinPercentage(1));
    assertThat(figure(result, "M per rank")).isCloseTo(m / 2, withinPercentage(1));
  }

  /** Rank 0 is away from the files here, and the second run has another number of ranks. */
  @Test
  @Tag("long")
  void aCheckpointLivesAtHomeWhereSitesShareNoFolder() throws IOException {
    alone("flow", "--size 21 --steps 60 --checkpoint one").succeeded();
    apart("a:2:mpich@127.0.0.1:%d b:4:openmpi", "--size 21 --steps 25 --checkpoint state");
    apart("a:3:openmpi@127.0.0.1:%d b:2:mpich", "--restart state --steps 35 --checkpoint state");
    assertThat(here.path("b/state")).hasSameBinaryContentAs(here.path("one"));
    assertThat(here.path("a").toFile().list()).containsOnly("preview.png", "a-stats.json");
    assertThat(here.path("b").toFile().list()).containsOnly("state", "b-stats.json");
  }

  @ParameterizedTest(name = "{0} on {1} ranks")
  @CsvSource({
    "crystal, 7, --size 7, only 5 ranks have a plane, energy",
    "flow, 11, --size 16 --steps 50, in 5 x 2 blocks, drag",
    "flow, 8, --size 17 --steps 50 --columns 1, in 1 x 8 blocks, drag",
    "flow, 8, --size 17 --steps 50 --columns 8, in 8 x 1 blocks, drag"
  })
  @Tag("long")
  void theThinnestSharesAndIdleRanksChangeNothing(
      String example, int ranks, String options, String layout, String figure) {
    Result many =
        here.plainMpi(ranks, Programs.example(example)).add(words(options)).run().succeeded();
    assertThat(many.out()).contains(layout);
    String unsplit = options.replaceAll(" --columns.*", "") + " --picture one.png";
    assertSame(many, alone(example, unsplit).succeeded(), figure);
    assertThat(here.path("preview.png")).hasSameBinaryContentAs(here.path("one.png"));
  }

  @Test
  @Tag("long")
  void aDamagedCheckpointIsRefusedAndNothingIsOverwritten() throws IOException {
    alone("flow", "--size 16 --steps 5 --checkpoint good --picture none").succeeded();
    byte[] good = Files.readAllBytes(here.path("good"));
    assertRefused(flipped(good, 0), "is no checkpoint");
    assertRefused(new byte[0], "is no checkpoint");
    assertRefused(flipped(good, 12), "its header has the wrong checksum");
    assertRefused(flipped(good, 40), "its header has the wrong checksum");
    assertRefused(Arrays.copyOf(good, good.length - 1), "8255 bytes, not 8256");
    assertRefused(Arrays.copyOf(good, good.length + 1), "8257 bytes, not 8256");
    assertRefused(flipped(good, good.length - 8), "its cells have the wrong checksum");

    Job job = here.job("a:1:openmpi b:2:mpich").running(Programs.example("flow"));
    Result across = job.running("--restart", "bad", "--checkpoint", "good").whole().run();
    assertThat(across.exitedWith(1).err()).containsOnlyOnce("its cells have the wrong checksum");
    assertThat(here.path("good")).hasBinaryContent(good);
    assertThat(alone("flow", "--restart good --size 32").exitedWith(2).err())
        .contains("--size is 32, but the checkpoint was made with 16");
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          crystal | --size 3             | 2 | --size takes a whole number from 4 to 2048, not '3'
          crystal | --size=4.5           | 2 | not '4.5'
          crystal | --temperature nan    | 2 | --temperature takes a number from -10 to 1.1
          crystal | --steps              | 2 | --steps needs a value
          crystal | --step 3             | 2 | there is no option '--step'
          crystal | --size 5 --picture no/p.png | 1 | cannot write the picture no/p.png
          flow    | --steps 10x          | 2 | not '10x'
          flow    | --checkpoint --steps | 2 | --checkpoint needs a value
          flow    | --columns 3          | 2 | --columns takes a whole number from 0 to 2
          flow    | --restart absent     | 1 | cannot read the checkpoint absent
          flow    | --checkpoint no/c    | 1 | cannot write the checkpoint no/c
          flow    | --restart c --picture c | 2 | the picture would overwrite the checkpoint c
          flow    | --restart c.part --checkpoint c | 2 | c.part is where --checkpoint writes
          """)
  @Tag("long")
  void aWrongCallIsNamedOnce(String example, String options, int status, String message) {
    Result result = here.plainMpi(2, Programs.example(example)).add(words(options)).run();
    assertThat(result.exitedWith(status).err()).containsOnlyOnce(example + ": ").contains(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"crystal", "flow"})
  @Tag("long")
  void theScriptRunsIt(String example) throws IOException {
    Result result = here.gridspan("example", example, "--size", 16, "--steps", 30).run();
    assertThat(result.succeeded().out()).contains("on 4 ranks", "elapsed: ");
    assertIsAPicture("preview.png");
    assertThat(here.gridspan("example", "common").run().exitedWith(2).err()).contains(example);
  }

  private static String numerics(String example) {
    return Programs.cWithExample(example + "_numerics", example);
  }

  private Result alone(String example, String options) {
    String program = Programs.builtFor(Mpi.MPICH, Programs.example(example));
    return here.command(program).add(words(options)).run();
  }

  private Result across(String sites, String example, String options) {
    Job job = here.job(sites).running(Programs.example(example)).running(words(options));
    Result result = job.whole().run().succeeded();
    job.assertSpanned();
    return result;
  }

  private void apart(String sites, String options) {
    Job job = here.job(sites.formatted(Workspace.freePort())).with("--home", "b");
    job.running(Programs.example("flow")).running(words(options));
    Running first = job.as("a").in("a").start();
    job.as("b").in("b").run().succeeded();
    first.finish().succeeded();
  }

  private void assertRefused(byte[] checkpoint, String cause) throws IOException {
    Files.write(here.path("bad"), checkpoint);
    Result result = alone("flow", "--restart bad --checkpoint bad").exitedWith(1);
    assertThat(result.err()).contains("bad", cause);
    assertThat(here.path("bad")).hasBinaryContent(checkpoint);
  }

  private void assertIsAPicture(String name) throws IOException {
    BufferedImage image = ImageIO.read(here.path(name).toFile());
    int[] pixels = image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, 960);
    assertThat(Arrays.stream(pixels).distinct().count()).as("colours").isGreaterThan(500);
  }

  private static void assertSame(Result found, Result expected, String... names) {
    for (String name : names) {
      assertThat(figure(found, name))
          .as(name)
          .isNotZero()
          .isCloseTo(figure(expected, name), withinPercentage(ROUND_OFF_PERCENT));
    }
  }

  private static double figure(Result result, String name) {
    Matcher line = Pattern.compile("(?m)^" + name + ": (\\S+)").matcher(result.out());
    assertThat(line.find()).as("%s in %s", name, result).isTrue();
    return Double.parseDouble(line.group(1));
  }

  private static byte[] flipped(byte[] bytes, int at) {
    byte[] copy = bytes.clone();
    copy[at] ^= 1;
    return copy;
  }

  private static Object[] words(String options) {
    return options.split(" ");
  }
}
