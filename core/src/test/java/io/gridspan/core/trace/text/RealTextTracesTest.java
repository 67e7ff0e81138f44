package io.gridspan.core.trace.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.index.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cuts and exports of what real tools wrote, if those files lie beside the checkout. */
@Tag("long")
final class RealTextTracesTest {
  private static final Path TRACES =
      Path.of(System.getProperty("gridspan.traces", "../../shared/traces"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "chrome/devtools-69.json",
        "chrome/pytorch-alexnet.json.gz",
        "chrome/pytorch-rocm.json.gz",
        "chrome/rocprof-memcpy.json.gz",
        "paje/simgrid-cluster.trace",
        "paje/smpi-halo.trace",
        "paje/starpu.trace",
        "awkward/empty-quoted-field.trace",
        "awkward/epoch-nanoseconds.json",
        "awkward/unsorted-events.json",
        "awkward/unterminated-array.json"
      })
  void cutsAreLegalAndExportsKeepTheCalls(String name, @TempDir Path folder) throws IOException {
    Path file = TRACES.resolve(name);
    assumeTrue(Files.exists(file), "skipped, since there is no " + file);
    Desk desk = new Desk(folder);
    Summary summary = desk.summary(file);

    Path all = CutRules.check(desk, file, summary.format(), Selection.EVERYTHING);
    assertThat(desk.summary(all)).isEqualTo(summary);

    Contents whole = desk.read(file);
    Random random = new Random(1);
    for (int i = 0; i < 12; i++) {
      CutRules.check(desk, file, summary.format(), CutRules.anySelection(whole, random));
    }

    Format other = summary.format() == Format.PAJE ? Format.CHROME : Format.PAJE;
    try (Trace trace = desk.open(file)) {
      Path export = desk.convert(trace, other);
      assertThat(desk.summary(export).regions()).isEqualTo(summary.regions());
      if (other == Format.PAJE) {
        PjDump.of(export).assertAgreesWith(desk.read(export));
      }
    }
  }
}
