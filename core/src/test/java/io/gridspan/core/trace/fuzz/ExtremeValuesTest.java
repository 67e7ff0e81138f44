package io.gridspan.core.trace.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.text.Desk;
import io.gridspan.core.trace.text.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Gives the fuzzer's target what changing bytes at random seldom makes: legal files with extremes.
 */
@Tag("long")
final class ExtremeValuesTest {
  private static final List<String> NUMBERS =
      List.of(
          "0", "-1", "1e-15", "1e-9", "102", "106", "4.7e9", "9.9e14", "-9.9e14", "9.9e20",
          "-9.9e20", "249999");
  private static final List<String> NAMES =
      List.of(
          "",
          " ",
          "0",
          "/",
          "%",
          "#",
          "\\ud800",
          "\\u0000",
          "\\\"",
          "no rank",
          "rank 40",
          "rank 249999");

  private final Map<String, String> findings = new TreeMap<>();
  private int accepted;

  @Test
  void chrome() throws IOException {
    changeWords(Samples.chrome(), 0, "(?<=: )(\"[^\"]*\"|[0-9.e]+)");
  }

  @Test
  void paje() throws IOException {
    String sample = Samples.paje();
    changeWords(sample, sample.indexOf("0 H 0 Host"), "\"[^\"]*\"|\\S+");
  }

  @Test
  void otf2(@TempDir Path folder) throws IOException {
    byte[] seed = Seeds.of(Format.OTF2, new Desk(folder)).get(1);
    for (int at = 0; at < seed.length; at++) {
      for (int value : new int[] {0, 1, 0x7F, 0xFF, seed[at] + 1}) {
        byte[] input = seed.clone();
        input[at] = (byte) value;
        attempt(input, "byte " + at + " = " + value);
      }
      byte[] input = seed.clone();
      Arrays.fill(input, at, Math.min(at + 8, seed.length), (byte) 0xFF);
      input[Math.min(at + 7, seed.length - 1)] = 0x7F;
      attempt(input, "the largest long at byte " + at);
    }
    check();
  }

  /** Changes up to three words at once, each to an extreme or to another word of the file. */
  private void changeWords(String sample, int from, String word) {
    List<MatchResult> words =
        Pattern.compile(word).matcher(sample).region(from, sample.length()).results().toList();
    Random random = new Random(1);
    for (int round = 0; round < 4000; round++) {
      StringBuilder text = new StringBuilder(sample);
      List<String> changes = new ArrayList<>();
      int[] places = random.ints(1 + round % 3, 0, words.size()).distinct().sorted().toArray();
      for (int i = places.length - 1; i >= 0; i--) {
        MatchResult old = words.get(places[i]);
        String other =
            random.nextInt(3) == 0
                ? words.get(random.nextInt(words.size())).group()
                : Character.isDigit(old.group().charAt(0))
                    ? NUMBERS.get(random.nextInt(NUMBERS.size()))
                    : '"' + NAMES.get(random.nextInt(NAMES.size())) + '"';
        text.replace(old.start(), old.end(), other);
        changes.add(old.group() + " at " + old.start() + " = " + other);
      }
      attempt(text.toString().getBytes(UTF_8), changes.toString());
    }
    check();
  }

  private void attempt(byte[] input, String change) {
    try {
      accepted += TraceFuzzer.accepts(input) ? 1 : 0;
    } catch (IOException | RuntimeException | AssertionError finding) {
      String kind = finding + " in " + finding.getStackTrace()[0] + ": " + finding.getCause();
      findings.putIfAbsent(kind.replaceAll("(?<![a:])[0-9]+", "N"), change);
    }
  }

  private void check() {
    assertThat(findings).isEmpty();
    assertThat(accepted).isGreaterThan(500);
  }
}
