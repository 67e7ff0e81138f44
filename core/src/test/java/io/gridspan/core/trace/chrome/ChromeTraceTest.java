package io.gridspan.core.trace.chrome;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.TraceFile;
import io.gridspan.core.trace.text.Contents;
import io.gridspan.core.trace.text.Contents.Call;
import io.gridspan.core.trace.text.CutRules;
import io.gridspan.core.trace.text.Desk;
import io.gridspan.core.trace.text.EndlessFile;
import io.gridspan.core.trace.text.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

final class ChromeTraceTest {
  private static final String CALL = "{'ph':'X','name':'a','pid':1,'tid':1,'ts':1,'dur':2}";

  private final Path folder;
  private final Desk desk;

  ChromeTraceTest(@TempDir Path folder) {
    this.folder = folder;
    desk = new Desk(folder);
  }

  @Test
  void readsEveryPhaseInAnyOrder() throws IOException {
    Contents trace = desk.read(Samples.chrome());

    assertThat(trace.definitions().timelines())
        .containsExactly(
            new Timeline("main", 1, "", "n1"), new Timeline("GPU / stream 1", 2, "", ""));
    assertThat(trace.calls())
        .containsExactlyInAnyOrder(
            new Call(0, "outer", 0, 9000),
            new Call(0, "étape", 2000, 6000),
            new Call(0, "overlap", 4000, 7500),
            new Call(0, "instant", 6000, 6000),
            new Call(1, "never left", 3000, Contents.NEVER),
            new Call(1, "kernel", 5000, 10_000));
    assertThat(trace.definitions().properties()).containsEntry("otherData.version", "1");
    assertThat(trace.warning()).startsWith("B events without an E, which do not count: 1");
  }

  @Test
  void keepsNanosecondsSinceTheEpoch() throws IOException {
    String events =
        "[{'ph':'B','name':'a','ts':1700000000000000.001},{'ph':'E','ts':1700000000000000.004}]";

    assertThat(desk.read(json(events)).calls()).containsExactly(new Call(0, "a", 0, 3));
  }

  @Test
  void arrayWithoutItsEndIsReadWithAWarning() throws IOException {
    for (String end : new String[] {"", ",", ",\n"}) {
      Contents trace = desk.read(json("[" + CALL + end));

      assertThat(trace.calls()).hasSize(1);
      assertThat(trace.warning()).contains("may have been cut short");
    }
  }

  @Test
  void everyWindowIsLegalAndKeepsTiedEventsTogether() throws IOException {
    Path file = desk.write(Samples.chrome());
    for (int from = 0; from <= 11; from++) {
      for (int to = from; to <= 11; to++) {
        String cut = Files.readString(CutRules.check(desk, file, Format.CHROME, window(from, to)));

        assertThat(cut).contains("\"otherData\"", "process_name", "\"displayTimeUnit\"");
        assertThat(linesWith(cut, "launch")).isEqualTo(from <= 3 && to >= 5 ? 2 : 0);
        assertThat(linesWith(cut, "load")).isEqualTo(from <= 1 && to >= 8 ? 2 : 0);
        assertThat(linesWith(cut, "{\"k\": [1, {}]}")).isEqualTo(from <= 9 ? 1 : 0);
      }
    }
  }

  @Test
  void flowToARankThatIsLeftOutGoesToo() throws IOException {
    Selection rank = new Selection(Selection.EVERYTHING.from(), null, Ranks.parse("1"));

    Path cut = CutRules.check(desk, desk.write(Samples.chrome()), Format.CHROME, rank);

    assertThat(Files.readString(cut)).contains("load").doesNotContain("launch", "kernel");
  }

  static Stream<Arguments> damaged() {
    return Stream.of(
        arguments("{'traceEvents':[" + CALL + ",\n", "line 2", "cut short"),
        arguments("[" + CALL + ",\n{'ph':'X','na", "line 2", "cut short"),
        arguments("[" + CALL + "\n\n" + CALL + "]", "line 3", "damaged"),
        arguments("[" + CALL + ",\n\0\0\0]", "line 2", "damaged"),
        arguments("[" + CALL + "]\n[" + CALL + "]", "line 2", "joined"),
        arguments("[" + CALL + ",7]", "byte 5", "must be an object"),
        arguments("[{'ph':'X','ts':'1,5'}]", "byte 22", "ts is '1,5'"),
        arguments("[{'ph':'X','ts':1,'dur':1e400}]", "byte 30", "dur is '1e400'"),
        arguments("{'name':'app'}", "byte 14", "no \"traceEvents\""),
        arguments("{'traceEvents':[],'traceEvents':[]}", "line 1", "twice"),
        arguments("[{'name':'app'}]", "line 1", "no Chrome trace"));
  }

  @ParameterizedTest
  @MethodSource("damaged")
  void damageIsNamedWithItsPlace(String text, String place, String cause) {
    assertThatThrownBy(() -> desk.read(json(text)))
        .isInstanceOf(BadTrace.class)
        .hasMessageStartingWith("t, line ")
        .hasMessageContainingAll(place, cause);
  }

  static Stream<Arguments> endless() {
    return Stream.of(
        arguments("[{'args':", "[", "nesting"),
        arguments("{'a':", "{'a':", "nesting"),
        arguments("[{'ts':", "1", "limit"),
        arguments("[{'name':'", "a", "limit"),
        arguments("[{'", "a", "limit"),
        arguments("[{'args':'", "a", "longer than 32 MiB"));
  }

  @ParameterizedTest
  @MethodSource("endless")
  void endlessNestingAndLengthsAreRefused(String start, String repeated, String cause) {
    TraceFile file = new EndlessFile(json(start), json(repeated));

    assertThatThrownBy(() -> ChromeTrace.open(file, folder))
        .isInstanceOf(BadTrace.class)
        .hasMessageContainingAll("t, line 1, byte", cause);
  }

  @Test
  void tooManyOpenCallsAreRefused() {
    String events = "[" + "{'ph':'B','ts':1},".repeat(Limits.DEPTH + 1) + "]";

    assertThatThrownBy(() -> desk.read(json(events)))
        .isInstanceOf(BadTrace.class)
        .hasMessageContainingAll("t, byte 1800001", "open at once");
  }

  private static Selection window(int fromMicros, int toMicros) {
    return new Selection(
        Desk.seconds(fromMicros, 1_000_000), Desk.seconds(toMicros, 1_000_000), null);
  }

  private static long linesWith(String text, String part) {
    return text.lines().filter(line -> line.contains(part)).count();
  }

  private static String json(String withSingleQuotes) {
    return withSingleQuotes.replace('\'', '"');
  }
}
