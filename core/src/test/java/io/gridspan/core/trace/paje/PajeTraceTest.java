package io.gridspan.core.trace.paje;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.TraceFile;
import io.gridspan.core.trace.text.Contents;
import io.gridspan.core.trace.text.Contents.Call;
import io.gridspan.core.trace.text.Contents.End;
import io.gridspan.core.trace.text.CutRules;
import io.gridspan.core.trace.text.Desk;
import io.gridspan.core.trace.text.EndlessFile;
import io.gridspan.core.trace.text.PjDump;
import io.gridspan.core.trace.text.Samples;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class PajeTraceTest {
  private static final long SECOND = 1_000_000_000;

  private final Path folder;
  private final Desk desk;

  PajeTraceTest(@TempDir Path folder) {
    this.folder = folder;
    desk = new Desk(folder);
  }

  @Test
  void readsEveryKindOfEvent() throws IOException {
    Contents trace = desk.read(Samples.paje());

    assertThat(trace.definitions().timelines())
        .containsExactly(
            new Timeline("rank-0", 0, "", "node7"),
            new Timeline("rank-1", 1, "", "node7"),
            new Timeline("node7", -1, "", "node7"));
    assertThat(trace.calls())
        .containsExactlyInAnyOrder(
            call(0, "étape 1", 1, 8),
            call(0, "MPI_Send", 2, 4),
            call(0, "setup", 2, 6),
            call(0, "solve", 6, 10),
            call(0, "idle", 8, 10),
            call(1, "MPI_Recv", 3, 6),
            call(1, "inner", 5, 6),
            call(1, "étape 1", 7, 9));
    assertThat(trace.sends())
        .extracting(End::timeline, End::peer, End::time, End::bytes)
        .containsExactly(tuple(0, 1, 2 * SECOND, 64L), tuple(1, 0, 7 * SECOND, 8L));
    assertThat(trace.warning()).isEmpty();
  }

  @Test
  void everyWindowIsLegal() throws IOException {
    Path file = desk.write(Samples.paje());
    for (int from = 0; from <= 11; from++) {
      for (int to = from; to <= 11; to++) {
        CutRules.check(desk, file, Format.PAJE, window(from, to));
      }
    }
  }

  @Test
  void variableStartsACutWithTheValueThatItHad() throws IOException {
    Path cut = desk.cut(desk.write(Samples.paje()), window(4, 8));

    assertThat(PjDump.of(cut).about("Variable"))
        .extracting(line -> line.replaceAll("\\.0+\\b", ""))
        .containsExactly(
            "Variable, rank-0, Memory, 104, 107, 3, 15",
            "Variable, rank-0, Memory, 107, 108, 1, 13");
  }

  @Test
  void cutDefinesThePopThatItsSourceLacks() throws IOException {
    String text =
        Samples.paje()
            .replaceFirst("(?s)%EventDef PajePopState.*?%EndEventDef\n", "")
            .replace("10 104 S a\n", "");

    Path cut = CutRules.check(desk, desk.write(text), Format.PAJE, window(3, 5));

    assertThat(cut).content().contains("%EventDef PajePopState");
  }

  @Test
  void halfALinkDoesNotCountAndIsLeftOutOfCuts() throws IOException {
    Path file = desk.write(Samples.paje().replace("17 108 L 0 m a k2\n", ""));

    assertThat(desk.read(file).sends()).hasSize(1);
    assertThat(desk.read(file).warning()).contains("lack a start or an end");
    CutRules.check(desk, file, Format.PAJE, Selection.EVERYTHING);
  }

  @Test
  void exportKeepsNamesThatPajeCannotSpell() throws IOException {
    String events = "[{'ph':'X','ts':0,'dur':1,'name':'a\\'b\\n# 50%+'},{'ph':'X','ts':1,'dur':1}]";
    try (Trace source = desk.open(desk.write(events.replace('\'', '"')))) {
      Path export = desk.convert(source, Format.PAJE);

      assertThat(desk.read(export).calls())
          .extracting(Call::region)
          .containsExactly("a\"b\n# 50%+", "");
      assertThat(PjDump.of(export).about("State")).hasSize(2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "10 104 S a | 99 104 S a | defines event '99'",
        "10 104 S a | 10 104,5 S a | not a comma",
        "10 104 S a | 10 1e99 S a | no number of seconds",
        "10 104 S a | 10 99 S a | the time goes back",
        "10 104 S a | 10 104 S z | the container 'z'",
        "10 104 S a | 10 104 V a | needs a type made by PajeDefineStateType",
        "10 104 S a | 10 104 G b | no state to pop",
        "10 104 S a | 10 104 S | has 3 fields",
        "10 104 S a | 10 104 S \"a | quote is not closed",
        "10 104 S a | 10 1\u00004 S a | zero byte",
        "10 104 S a | 6 104 a P h again | exists already",
        "13 103 V a 5 | 13 103 V a five | 'five' is no number",
        "%EventDef PajePopState 10 | %EventDef PajePopState 9 | defined twice",
        "%EventDef PajePopState 10 | %EventDef PajePop 10 | no event 'PajePop'"
      })
  void damageIsNamedWithItsLine(String good, String bad, String cause) throws IOException {
    String text = Samples.paje();
    int line = text.lines().toList().indexOf(good) + 1;

    assertThatThrownBy(() -> desk.read(text.replace(good, bad)))
        .isInstanceOf(BadTrace.class)
        .hasMessageStartingWith("t, line " + line + ": ")
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource({"a, bytes in one line", "'9 101 S a x\n', states open at once"})
  void endlessLinesAndNestingAreRefused(String repeated, String cause) throws IOException {
    String sample = Samples.paje().replace('é', 'e');
    TraceFile file = new EndlessFile(sample.substring(0, sample.indexOf("12 101")), repeated);

    assertThatThrownBy(() -> PajeTrace.open(file, folder))
        .isInstanceOf(BadTrace.class)
        .hasMessageContainingAll("t, line ", cause);
  }

  private static Call call(int timeline, String region, int from, int to) {
    return new Call(timeline, region, from * SECOND, to * SECOND);
  }

  private static Selection window(int from, int to) {
    return new Selection(BigDecimal.valueOf(from), BigDecimal.valueOf(to), null);
  }
}
