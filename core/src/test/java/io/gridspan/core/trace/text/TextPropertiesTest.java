package io.gridspan.core.trace.text;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.index.Summary;
import io.gridspan.core.trace.testing.GeneratedTrace;
import io.gridspan.core.trace.testing.GeneratedTrace.Quirk;
import io.gridspan.core.trace.text.Contents.Call;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What holds for every generated trace, in both text formats. */
final class TextPropertiesTest {
  private static final int SEEDS = 15;

  private final Desk desk;

  TextPropertiesTest(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  static Stream<Arguments> seeds() {
    return LongStream.range(0, SEEDS)
        .boxed()
        .flatMap(seed -> Stream.of(Format.CHROME, Format.PAJE).map(f -> Arguments.of(f, seed)));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void exportKeepsCallsAndMessages(Format format, long seed) throws IOException {
    GeneratedTrace source = GeneratedTrace.of(seed);
    Path file = desk.convert(source, format);

    Contents read = desk.read(file);
    assertThat(read.definitions().timelines()).isEqualTo(source.definitions().timelines());
    assertThat(inNanoseconds(read)).isEqualTo(inNanoseconds(Contents.of(source)));
    Summary before = Summary.of(source);
    boolean hasMessages = format == Format.PAJE;
    assertThat(desk.summary(file))
        .usingRecursiveComparison()
        .ignoringFields("events")
        .isEqualTo(
            new Summary(
                format,
                before.ranks(),
                before.locations(),
                0,
                before.calls(),
                hasMessages ? before.messages() : 0,
                hasMessages ? before.messageBytes() : 0,
                before.seconds(),
                before.regions()));
    if (hasMessages) {
      assertThat(read.warning()).isEmpty();
      PjDump.of(file).assertAgreesWith(read);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anyCutIsLegalAndHoldsWhatWasSelected(Format format, long seed) throws IOException {
    Path file = desk.convert(GeneratedTrace.of(seed), format);
    Contents whole = desk.read(file);
    Random random = new Random(seed);
    for (int i = 0; i < 4; i++) {
      Path cut = CutRules.check(desk, file, format, CutRules.anySelection(whole, random));

      assertThat(desk.read(cut).definitions().timelines())
          .isEqualTo(whole.definitions().timelines());
      assertThat(flowIds(cut, 's')).isEqualTo(flowIds(cut, 'f'));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void cutOfEverythingKeepsTheSummary(Format format, long seed) throws IOException {
    Path file = desk.convert(GeneratedTrace.of(seed), format);

    Path cut = desk.cut(file, Selection.EVERYTHING);

    assertThat(desk.summary(cut)).isEqualTo(desk.summary(file));
    assertThat(flowIds(cut, 'f')).isEqualTo(flowIds(file, 'f'));
  }

  @ParameterizedTest
  @EnumSource(names = {"CHROME", "PAJE"})
  void truncatedFileNeverPassesForWhole(Format format) throws IOException {
    checkTruncations(format, 1, 17);
  }

  @Tag("long")
  @ParameterizedTest
  @EnumSource(names = {"CHROME", "PAJE"})
  void allHoldsForManyMoreSeeds(Format format) throws IOException {
    for (long seed = SEEDS; seed < 400; seed++) {
      exportKeepsCallsAndMessages(format, seed);
      anyCutIsLegalAndHoldsWhatWasSelected(format, seed);
      cutOfEverythingKeepsTheSummary(format, seed);
    }
    checkTruncations(format, 2, 1);
  }

  /** Ends the file after each line, and after every so many bytes. */
  private void checkTruncations(Format format, long seed, int stride) throws IOException {
    Path file = desk.convert(GeneratedTrace.of(seed, 20, EnumSet.noneOf(Quirk.class)), format);
    assertThat(desk.read(file).warning()).isEmpty();
    byte[] bytes = Files.readAllBytes(file);
    for (int length = 1; length < bytes.length - 1; length++) {
      if (length % stride == 0 || bytes[length - 1] == '\n') {
        try {
          Contents part = desk.read(desk.write(Arrays.copyOf(bytes, length)));
          assertThat(part.warning()).as("%d bytes", length).contains("cut short");
        } catch (BadTrace refusal) {
          assertThat(refusal).hasMessageMatching("t, (line|byte) [0-9]+.*");
        }
      }
    }
  }

  private static Map<Call, Long> inNanoseconds(Contents contents) {
    long scale = 1_000_000_000 / contents.definitions().ticksPerSecond();
    return contents.completedCalls().stream()
        .map(c -> new Call(c.timeline(), c.region(), c.entered() * scale, c.left() * scale))
        .collect(groupingBy(call -> call, counting()));
  }

  private static List<String> flowIds(Path file, char phase) throws IOException {
    return Pattern.compile("\"ph\":\"" + phase + "\".*\"id\":([0-9]+)")
        .matcher(Files.readString(file))
        .results()
        .map((MatchResult flow) -> flow.group(1))
        .toList();
  }
}
