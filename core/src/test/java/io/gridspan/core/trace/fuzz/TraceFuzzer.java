package io.gridspan.core.trace.fuzz;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.index.Summary;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.core.trace.text.Contents;
import io.gridspan.core.trace.text.Desk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.commons.io.file.PathUtils;

/**
 * Jazzer's target, which tests/fuzz runs. An input may be refused with a {@link BadTrace}. What is
 * written from one that is accepted must be readable, and must have lost no call.
 */
public final class TraceFuzzer {
  private static final Path SCRATCH =
      Path.of(System.getProperty("gridspan.scratch", System.getProperty("java.io.tmpdir")));

  private final Desk desk;
  private final Trace trace;
  private final Contents contents;
  private final Summary summary;

  private TraceFuzzer(Desk desk, Trace trace) throws IOException {
    this.desk = desk;
    this.trace = trace;
    contents = Contents.of(trace);
    summary = Summary.of(trace);
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    accepts(input);
  }

  static boolean accepts(byte[] input) throws IOException {
    Path folder = Files.createTempDirectory(SCRATCH, "gridspan-fuzz");
    Desk desk = new Desk(folder);
    try (Trace trace = desk.open(Bundle.unpack(input, folder))) {
      TraceFuzzer fuzzer = new TraceFuzzer(desk, trace);
      TraceIndex.build(trace, desk.fresh(), Progress.IGNORED);
      fuzzer.cut(new Random(Arrays.hashCode(input)));
      fuzzer.convert();
      return true;
    } catch (BadTrace refusal) {
      return false;
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private void convert() throws IOException {
    for (Format format : Format.values()) {
      Summary copy = readBack(desk.convert(trace, format));
      checkSame(format + " calls", summary.calls(), copy.calls());
      checkSame(format + " locations", summary.locations(), copy.locations());
      if (format != Format.CHROME) {
        checkSame(format + " messages", summary.messages(), copy.messages());
      }
      if (format == trace.format()) {
        checkSame("bytes", summary.messageBytes(), copy.messageBytes());
        checkSame("regions", callsByRegion(summary), callsByRegion(copy));
      }
    }
  }

  private void cut(Random random) throws IOException {
    List<Long> edges =
        random.longs(2, 0, Math.max(1, contents.lastTick())).sorted().boxed().toList();
    long ticksPerSecond = trace.definitions().ticksPerSecond();
    Selection selection =
        new Selection(
            Desk.seconds(edges.get(0), ticksPerSecond),
            Desk.seconds(edges.get(1), ticksPerSecond),
            random.nextBoolean() ? null : Ranks.parse("0,2"));
    Path out = desk.fresh();
    trace.cut(selection, out);
    if (readBack(out).calls() > contents.calls().size()) {
      throw new AssertionError("the cut " + selection + " has more calls than its source");
    }
  }

  private Summary readBack(Path written) throws IOException {
    try (Trace copy = desk.open(written)) {
      Contents.of(copy);
      return Summary.of(copy);
    } catch (BadTrace refusal) {
      throw new AssertionError("what was written cannot be read", refusal);
    }
  }

  private static Map<String, Long> callsByRegion(Summary summary) {
    return summary.regions().stream()
        .collect(Collectors.toMap(Summary.RegionTotal::name, Summary.RegionTotal::calls));
  }

  private static void checkSame(String what, Object source, Object copy) {
    if (!source.equals(copy)) {
      throw new AssertionError(what + ": " + source + " became " + copy);
    }
  }
}
