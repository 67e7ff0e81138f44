package io.gridspan.gateway.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class OutputTest {
  private static final String DASHES = "-".repeat(74) + "\n";
  private static final String EQUALS = "=".repeat(83) + "\n";

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  private static void write(MergedOutput output, String source, String text) {
    try {
      output.write(source, text.getBytes(UTF_8), text.length());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private static String filter(String text) {
    LauncherNoise noise = new LauncherNoise();
    byte[] bytes = text.getBytes(ISO_8859_1);
    return new String(noise.filter(bytes, bytes.length), ISO_8859_1)
        + new String(noise.finish(), ISO_8859_1);
  }

  @Test
  void linesOfDifferentSitesAreNotTorn() throws InterruptedException {
    MergedOutput output = new MergedOutput(out, Duration.ofHours(1));
    List<Thread> sites = new ArrayList<>();
    for (String site : List.of("a", "b", "c")) {
      String text = (site.repeat(9) + "\n").repeat(700);
      Runnable inPieces =
          () ->
              IntStream.range(0, 1000)
                  .forEach(i -> write(output, site, text.substring(7 * i, 7 * i + 7)));
      sites.add(new Thread(inPieces));
    }
    sites.forEach(Thread::start);
    for (Thread site : sites) {
      site.join();
    }
    assertThat(out.toString(UTF_8).lines())
        .hasSize(2100)
        .allMatch(line -> line.matches("(.)\\1{8}"));
  }

  @Test
  void anUnfinishedLineShowsAtOnceAndHoldsNobodyUpForEver() {
    MergedOutput output = new MergedOutput(out, Duration.ZERO);
    write(output, "a", "name? ");
    assertThat(out.toString(UTF_8)).isEqualTo("name? ");
    write(output, "b", "working");
    output.printLine("a message");
    assertThat(out.toString(UTF_8)).isEqualTo("name? working\na message\n");
  }

  @Test
  void dropsTheNoticesOfBothLaunchersAndKeepsTheRanksLastWords() {
    String table = DASHES + "step energy\n" + DASHES + "\n1 2.5\n";
    String openMpi = DASHES + "Primary job  terminated normally, but 1 process returned\n" + DASHES;
    String hydra =
        "\n"
            + EQUALS
            + "=   BAD TERMINATION OF ONE OF YOUR APPLICATION PROCESSES\n"
            + EQUALS
            + "YOUR APPLICATION TERMINATED WITH THE EXIT STRING: Killed (signal 9)\n";
    assertThat(filter(table + openMpi + "bad input\n" + hydra + "no newline"))
        .isEqualTo(table + "bad input\nno newline");
  }

  @Property(seed = "12")
  void everythingElsePassesUnchanged(
      @ForAll @Size(max = 20) List<@IntRange(max = 5) Integer> picks) {
    List<String> pieces = List.of(DASHES, EQUALS, "\n", "text\n", "\0\u00ff\r", "x".repeat(5000));
    String text = picks.stream().map(pieces::get).collect(Collectors.joining());
    assertThat(filter(text)).isEqualTo(text);
  }
}
