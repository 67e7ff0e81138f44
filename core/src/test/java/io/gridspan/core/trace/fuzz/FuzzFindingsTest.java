package io.gridspan.core.trace.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.otf2.EventWriter;
import io.gridspan.core.trace.otf2.Otf2Writer;
import io.gridspan.core.trace.otf2.Paradigm;
import io.gridspan.core.trace.otf2.RegionRole;
import io.gridspan.core.trace.text.Desk;
import io.gridspan.core.trace.text.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Small inputs whose output would be unreadable or huge, or would take quadratic time. */
final class FuzzFindingsTest {
  private static final String LONG_NAME = "n".repeat(1_000_000);

  private final Desk desk;

  FuzzFindingsTest(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  /** Or else the fuzzer would try nothing but refusals. */
  @ParameterizedTest
  @EnumSource
  void seedsPassThroughTheWholeTarget(Format format) throws IOException {
    for (byte[] seed : Seeds.of(format, desk)) {
      assertThat(TraceFuzzer.accepts(seed)).isTrue();
    }
  }

  @Test
  void traceTooLongForTextIsNotExportedAsText() throws IOException {
    Path chrome = json("[{'ph':'B','ts':-9.9e20},{'ph':'E','ts':9.9e20}]");
    assertExportRefused(chrome, Format.PAJE, "too long");
    for (Format format : new Format[] {Format.CHROME, Format.PAJE}) {
      assertExportRefused(otf2Call(1, 1L << 60), format, "too long");
      assertExportRefused(otf2Call(1_000_000_000, Long.MAX_VALUE), format, "too long");
    }
  }

  @Test
  void timeThatACutCouldNotWriteIsRefused() throws IOException {
    assertRefused(json("[{'ph':'X','ts':9e20,'dur':9e20}]"), "add up to");
    assertRefused(json("[{'ph':'i','ts':999999999999999999999.9999999999}]"), "below 1e21");
  }

  @Test
  void loneHighRankDoesNotBecomeHalfAMillionFiles() throws IOException {
    Path trace =
        json("[{'ph':'M','name':'process_name','args':{'name':'rank 249999'}},{'ph':'i','ts':0}]");

    assertExportRefused(trace, Format.OTF2, "249999 of its 250000 ranks have no timeline");
  }

  @Test
  void nameThatTimelinesShareCountsForEach() throws IOException {
    String paje = Samples.paje().replace("node7", LONG_NAME);
    assertRefused(
        desk.write(paje + repeat(70, i -> "6 110 c" + i + " P h c\n")), "in all its names");

    Otf2Writer archive = Otf2Writer.create(desk.fresh(), 1, "");
    int process = archive.process("", archive.host("", LONG_NAME));
    for (int location = 0; location < 70; location++) {
      archive.location(location, "", process);
    }
    assertRefused(archive.finish(), "in its locations' names");
  }

  @Test
  void longNameIsNotRepeatedUntilTheDiskIsFull() throws IOException {
    Otf2Writer archive = Otf2Writer.create(desk.fresh(), 1, "");
    EventWriter events = archive.location(0, "", archive.process("", archive.host("", "")));
    int region = archive.region(LONG_NAME, Paradigm.USER, RegionRole.FUNCTION);
    for (int time = 0; time < 2_000; time++) {
      events.enter(time, region);
      events.leave(time, region);
    }

    assertExportRefused(archive.finish(), Format.CHROME, "names average over 2000 characters");
  }

  @Test
  void massesOfOverlapsAreRefusedAndDeepNestingIsNot() throws IOException {
    int calls = 20_000;
    assertRefused(
        json("[" + repeat(calls, i -> "{'ph':'X','ts':" + i + ",'dur':1e6},") + "]"), "overlap");
    String paje = Samples.paje().substring(0, Samples.paje().indexOf("12 101"));
    String crossing = "9 101 S a x\n".repeat(calls) + "9 102 G a y\n".repeat(calls);
    assertRefused(desk.write(paje + crossing + "11 103 S a\n"), "overlap");

    String nested = repeat(calls, i -> "{'ph':'X','ts':" + i + ",'dur':" + 2 * (calls - i) + "},");
    assertThat(desk.summary(json("[" + nested + "]")).calls()).isEqualTo(calls);
  }

  private void assertRefused(Path trace, String cause) {
    assertThatThrownBy(() -> desk.summary(trace))
        .isInstanceOf(BadTrace.class)
        .hasMessageContaining(cause);
  }

  private void assertExportRefused(Path file, Format format, String cause) throws IOException {
    try (Trace trace = desk.open(file)) {
      assertThatThrownBy(() -> desk.convert(trace, format))
          .isInstanceOf(BadTrace.class)
          .hasMessageContaining(cause);
    }
  }

  private Path otf2Call(long ticksPerSecond, long end) throws IOException {
    Otf2Writer archive = Otf2Writer.create(desk.fresh(), ticksPerSecond, "");
    EventWriter events = archive.location(0, "", archive.process("", archive.host("", "")));
    int region = archive.region("main", Paradigm.USER, RegionRole.FUNCTION);
    events.enter(0, region);
    events.leave(end, region);
    return archive.finish();
  }

  private Path json(String withSingleQuotes) throws IOException {
    return desk.write(withSingleQuotes.replace('\'', '"').getBytes(UTF_8));
  }

  private static String repeat(int times, IntFunction<String> text) {
    return IntStream.range(0, times).mapToObj(text).collect(joining());
  }
}
