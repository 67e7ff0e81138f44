package io.gridspan.core.trace.otf2;

import static io.gridspan.core.trace.testing.GeneratedTrace.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.FileTrees;
import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.index.Summary;
import io.gridspan.core.trace.testing.GeneratedTrace;
import io.gridspan.core.trace.testing.GeneratedTrace.Quirk;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cuts as otf2-print sees them, against what the trace was made of. */
class Otf2CutTest {
  @TempDir Path folder;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("gridspan.seeds", 12));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anExportAndACutOfEverythingKeepTheSummary(long seed) throws IOException {
    GeneratedTrace generated = GeneratedTrace.of(seed);
    Trace trace = export(generated);
    Summary summary = Summary.of(trace);

    assertThat(summary)
        .usingRecursiveComparison()
        .ignoringFields("events", "seconds")
        .isEqualTo(Summary.of(generated));
    assertThat(Summary.of(cut(trace, Selection.EVERYTHING))).isEqualTo(summary);
    Ranks all = Ranks.parse("0-" + (summary.ranks() - 1));
    assertThat(Summary.of(cut(trace, new Selection(BigDecimal.ZERO, BigDecimal.TEN, all))))
        .isEqualTo(summary);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCutHasTheCallsThatReachIntoItAndTheMessagesInsideIt(long seed) throws IOException {
    GeneratedTrace generated =
        GeneratedTrace.of(seed, 300, EnumSet.of(Quirk.OVERLAPS, Quirk.UNRECEIVED, Quirk.THREADS));
    Random random = new Random(seed);
    long from = random.nextLong(generated.lastTick());
    long to = from + random.nextLong(generated.lastTick());
    BitSet ranks = BitSet.valueOf(new long[] {random.nextBoolean() ? 31 : 1 + random.nextInt(31)});
    IntPredicate isSelected = t -> ranks.get(generated.definitions().timelines().get(t).rank());
    long perSecond = generated.definitions().ticksPerSecond();
    Selection selection =
        new Selection(seconds(from, perSecond), seconds(to, perSecond), Ranks.of(ranks));
    List<String> expected = new ArrayList<>();
    for (GeneratedTrace.Call call : generated.calls()) {
      if (isSelected.test(call.timeline()) && call.entered() <= to && call.left() >= from) {
        String region = " <" + call.region() + ">";
        expected.add("ENTER " + call.timeline() + " " + Math.max(from, call.entered()) + region);
        expected.add("LEAVE " + call.timeline() + " " + Math.min(to, call.left()) + region);
      }
    }
    for (GeneratedTrace.Message message : generated.messages()) {
      boolean isInside =
          message.sent() >= from && Math.max(message.sent(), message.received()) <= to;
      if (isInside && isSelected.test(message.from()) && isSelected.test(message.to())) {
        expected.add("MPI_SEND " + message.from() + " " + message.sent() + " " + message.bytes());
        if (message.received() != NEVER) {
          expected.add(
              "MPI_RECV " + message.to() + " " + message.received() + " " + message.bytes());
        }
      }
    }

    Trace trace = export(generated);
    Trace part = cut(trace, selection);

    assertThat(part.definitions()).isEqualTo(trace.definitions());
    List<String> lines = events(anchor());
    assertThat(lines)
        .map(line -> line.replaceAll("^(\\S+ \\d+ \\d+) .* (\\S+)$", "$1 $2"))
        .containsExactlyInAnyOrderElementsOf(expected);
    Map<String, Integer> open = new TreeMap<>();
    for (String line : lines) {
      if (!line.startsWith("MPI_")) {
        String call = line.replaceAll("^\\S+ (\\d+) \\d+", "$1");
        assertThat(open.merge(call, line.startsWith("ENTER") ? 1 : -1, Integer::sum))
            .isNotNegative();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void requestsAndCollectivesStayWholeOrGoWhole(boolean bigEndian) throws IOException {
    Otf2Writer archive = new Otf2Writer(folder.resolve("in"), 1, "test", bigEndian);
    EventWriter a = archive.location(0, "A", archive.process("P0", archive.host("", "")));
    EventWriter b = archive.location(1, "B", archive.process("P1", archive.host("", "")));
    archive.ranks(0, 1);
    int world = archive.communicator("world", new int[] {0, 1}, Otf2Writer.NONE);
    a.enter(0, archive.region("never left", Paradigm.USER, RegionRole.CODE));
    a.isend(1, 1, world, 0, 100, 1); // Sent before the window.
    a.collectiveBegin(2);
    a.collectiveEnd(11, Collective.BARRIER, world, Collective.NO_ROOT, 0, 0);
    a.isend(12, 1, world, 0, 1, 9); // Cancelled, so that it matches no receive.
    a.requestCancelled(12, 9);
    a.isend(13, 1, world, 0, 200, 2); // Stays.
    a.requestTest(14, 1);
    a.isendComplete(15, 1);
    a.isend(16, 1, world, 0, 300, 3); // Received behind the window.
    a.isendComplete(17, 3);
    a.bufferFlush(18, 29);
    a.isendComplete(30, 2);
    b.clockOffset(0, -1000);
    b.irecvRequest(1003, 1);
    b.irecvRequest(1004, 2);
    b.irecvRequest(1011, 3);
    b.irecv(1014, 0, world, 0, 200, 2); // Complete before the one that was posted first.
    b.irecv(1015, 0, world, 0, 100, 1);
    b.irecv(1025, 0, world, 0, 300, 3);
    Trace trace = Otf2Trace.open(archive.finish(), "");

    cut(trace, new Selection(BigDecimal.TEN, BigDecimal.valueOf(20), null));

    assertThat(events(anchor()))
        .map(line -> line.replaceAll("(Receiver|Sender).*Length: | (Region|Operation).*", ""))
        .containsExactlyInAnyOrder(
            "ENTER 0 10",
            "MPI_COLLECTIVE_BEGIN 0 10",
            "MPI_COLLECTIVE_END 0 11",
            "MPI_ISEND 0 12 1, Request: 9",
            "MPI_REQUEST_CANCELLED 0 12 Request: 9",
            "MPI_ISEND 0 13 200, Request: 2",
            "BUFFER_FLUSH 0 18 Stop Time: 20",
            "MPI_ISEND_COMPLETE 0 20 Request: 2",
            "LEAVE 0 20",
            "MPI_IRECV_REQUEST 1 10 Request: 2",
            "MPI_IRECV 1 14 200, Request: 2");
  }

  @Test
  void aWindowBehindTheEndIsEmpty() throws IOException {
    Trace part = cut(export(GeneratedTrace.of(1)), new Selection(BigDecimal.TEN, null, null));

    assertThat(Summary.of(part).events()).isZero();
  }

  private Trace export(Trace trace) throws IOException {
    Otf2Export.write(trace, folder.resolve("in"));
    return Otf2Trace.open(folder.resolve("in/traces.otf2"), "");
  }

  private Trace cut(Trace trace, Selection selection) throws IOException {
    FileTrees.delete(folder.resolve("out"));
    trace.cut(selection, folder.resolve("out"));
    Otf2Print.strictly(anchor(), "-A");
    return Otf2Trace.open(anchor(), "");
  }

  private Path anchor() {
    return folder.resolve("out/traces.otf2");
  }

  private static List<String> events(Path anchor) throws IOException {
    return Otf2Print.strictly(anchor).stream()
        .filter(line -> line.matches("[A-Z_]+ \\d+ \\d+.*"))
        .toList();
  }

  private static BigDecimal seconds(long ticks, long perSecond) {
    return BigDecimal.valueOf(ticks).divide(BigDecimal.valueOf(perSecond));
  }
}
