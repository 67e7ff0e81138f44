package io.gridspan.agents.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.agents.client.JobFiles;
import io.gridspan.agents.client.Submission;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.SlurmOptions;
import io.gridspan.core.job.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a line of {@code gridspan submit} to the job that it sends. */
class SubmitCommandTest {
  @TempDir Path folder;

  @BeforeEach
  void makeFiles() throws IOException {
    for (String name :
        "main.c größe.txt in.zip data/in.txt data/big.zip app/Makefile app/src/main.c app/.git/HEAD"
            .split(" ", -1)) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), name);
    }
  }

  private Submission prepare(String line) {
    String[] words =
        Words.split("submit --site a:2:mpich " + line.replace("HERE", folder.toString()))
            .toArray(new String[0]);
    var command = Main.commandLine().parseArgs(words).subcommand().commandSpec().userObject();
    return ((SubmitCommand) command).prepare(folder);
  }

  @ParameterizedTest
  @CsvSource({
    "main.c größe.txt main.c, größe.txt main.c",
    "app/src/main.c, main.c",
    "main.c ./data/in.txt, data/in.txt main.c",
    "HERE/main.c HERE/data/in.txt, in.txt main.c",
    "main.c data, data/big.zip data/in.txt main.c",
    "data/, big.zip in.txt",
    "app größe.txt, Makefile größe.txt src/main.c",
    "main.c --stdin data/in.txt, in.txt main.c",
    "main.c -- data, main.c",
  })
  void filesGetTheirPlaces(String line, String places) {
    assertThat(prepare(line).files())
        .map(JobFiles.Entry::path)
        .containsExactly(places.split(" ", -1));
  }

  @Test
  void onlyAnArchiveThatIsNamedItselfIsUnpacked() {
    assertThat(prepare("in.zip data").files())
        .filteredOn(entry -> !entry.packed())
        .map(JobFiles.Entry::path)
        .containsExactly("in.zip");
    assertThat(prepare("in.zip --keep-packed").files()).allMatch(JobFiles.Entry::packed);
    assertThat(prepare("in.zip --stdin inside.txt").request().stdin()).isEqualTo("inside.txt");
  }

  @Test
  void twoFilesForOnePlaceAndALinkInACircleAreRefused() throws IOException {
    assertThatThrownBy(() -> prepare("main.c HERE/app/src/main.c"))
        .hasMessageContaining("would both be main.c");
    Files.createSymbolicLink(folder.resolve("data/again"), folder.resolve("data"));
    assertThatThrownBy(() -> prepare("data")).hasMessageContaining("leads in a circle");
  }

  @Test
  void everyOptionReachesTheRequest() {
    JobRequest request =
        prepare(
                "main.c data --site b:3 --name 'a b' --env X=1=2 --env Y= --stdin data/in.txt"
                    + " --flags '-O3 -lm' --time 1h30m --barrier 90s --compress off --mail Never"
                    + " --partition b=long --partition short --account p --nodes b=2"
                    + " --sbatch --mem=4G --sbatch 'b=--qos=low' -- --wait '' -- @main.c")
            .request();
    assertThat(request.sites())
        .containsExactly(
            new JobRequest.SiteRequest(
                "a", 2, "mpich", new SlurmOptions("short", "p", 0, "", "", "--mem=4G")),
            new JobRequest.SiteRequest(
                "b", 3, "", new SlurmOptions("long", "p", 2, "", "", "--mem=4G --qos=low")));
    assertThat(request.arguments()).containsExactly("--wait", "", "--", "@main.c");
    assertThat(request.environment()).isEqualTo(Map.of("X", "1=2", "Y", ""));
    assertThat(request)
        .extracting(
            "name",
            "stdin",
            "compilerFlags",
            "timeLimitSeconds",
            "barrierSeconds",
            "uncompressed",
            "mail")
        .containsExactly("a b", "data/in.txt", "-O3 -lm", 5400, 90, true, JobRequest.Mail.NEVER);
  }

  @Test
  void linksThroughTheRelayMustJoinTheJobsSites() {
    assertThat(prepare("main.c --site b:1 --via-relay b,a").request().viaRelay())
        .containsExactly("b,a");
    assertThatThrownBy(() -> prepare("main.c --site b:1 --via-relay a,c"))
        .hasMessageContaining("no site 'c'");
  }

  @Test
  void aPatienceNeedsAnElasticJobAndHasItsLimits() {
    assertThat(prepare("main.c --elastic --guest-patience 1m").request())
        .extracting("elastic", "guestPatienceSeconds")
        .containsExactly(true, 60);
    assertThatThrownBy(() -> prepare("main.c --guest-patience 5s"))
        .hasMessageContaining("needs --elastic");
    for (String time : new String[] {"0s", "1s", "61m"}) {
      assertThatThrownBy(() -> prepare("main.c --elastic --guest-patience " + time))
          .hasMessageContaining("from 2s to 1h");
    }
  }

  @Property(seed = "1", tries = 200)
  void everyFormOfATimeMeansTheSame(@ForAll @IntRange(max = JobRequest.MAX_SECONDS) int seconds) {
    int d = seconds / 86_400;
    int h = seconds / 3600 % 24;
    int m = seconds / 60 % 60;
    int s = seconds % 60;
    Map<String, Integer> forms =
        Map.of(
            seconds + "S",
            seconds,
            "%dd%dh%dm%ds".formatted(d, h, m, s),
            seconds,
            "%d".formatted(seconds / 60),
            seconds - s,
            "%d:%02d".formatted(seconds / 60, s),
            seconds,
            "%d:%02d:%02d".formatted(seconds / 3600, m, s),
            seconds,
            "%d-%d".formatted(d, h),
            seconds - 60 * m - s,
            "%d-%d:%02d".formatted(d, h, m),
            seconds - s,
            "%d-%d:%02d:%02d".formatted(d, h, m, s),
            seconds);
    forms.forEach(
        (text, meant) -> assertThat(TimeSpans.limit("--time", text)).as(text).isEqualTo(meant));
    assertThat(TimeSpans.timeout("--wait", "%dd%dh%dm%ds".formatted(d, h, m, s)))
        .isEqualTo(TimeSpans.timeout("--wait", " " + seconds))
        .isEqualTo(seconds);
  }

  @Test
  void aBareNumberIsSecondsExceptInTheTimeLimit() {
    assertThat(prepare("main.c --elastic --guest-patience 8 --barrier 300 --time 2").request())
        .extracting("guestPatienceSeconds", "barrierSeconds", "timeLimitSeconds")
        .containsExactly(8, 300, 120);
  }
}
