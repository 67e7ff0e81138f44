package io.gridspan.core.trace.index;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.index.NaiveModel.Call;
import io.gridspan.core.trace.testing.GeneratedTrace;
import io.gridspan.core.trace.testing.GeneratedTrace.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The index of a random trace says what {@link NaiveModel} and the trace's maker say. */
class IndexPropertiesTest {
  static LongStream someSeeds() {
    return LongStream.range(0, 25);
  }

  static LongStream moreSeeds() {
    return LongStream.range(25, 1000);
  }

  @ParameterizedTest
  @MethodSource("someSeeds")
  void everyViewMatchesTheModel(long seed, @TempDir Path folder) throws IOException {
    GeneratedTrace trace = GeneratedTrace.of(seed);
    TraceIndex.build(trace, folder, Progress.IGNORED);
    Check check = new Check(trace, new NaiveModel(trace), TraceIndex.open(folder));
    check.summary();
    check.profile();
    check.traffic();
    check.machineEvents();
    Random random = new Random(seed);
    for (int window = 0; window < 8; window++) {
      check.picture(random);
    }
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("moreSeeds")
  void alsoForManyMoreSeeds(long seed, @TempDir Path folder) throws IOException {
    everyViewMatchesTheModel(seed, folder);
  }

  private record Check(GeneratedTrace trace, NaiveModel model, TraceIndex index) {
    Definitions definitions() {
      return trace.definitions();
    }

    double seconds(double ticks) {
      return definitions().seconds(ticks);
    }

    void summary() throws IOException {
      Summary summary = Summary.of(trace);
      assertThat(index.summary()).isEqualTo(summary);
      assertThat(index.definitions()).isEqualTo(definitions());
      assertThat(summary.events()).isEqualTo(model.events());
      assertThat(summary.locations()).isEqualTo(model.locations());
      assertThat(summary.calls())
          .isEqualTo(trace.calls().stream().filter(c -> c.left() != GeneratedTrace.NEVER).count());
      assertThat(summary.messages()).isEqualTo(trace.messages().size());
      assertThat(summary.messageBytes()).isEqualTo(bytes(trace.messages()));
      assertThat(summary.seconds()).isEqualTo(seconds((double) trace.lastTick()));
    }

    void profile() {
      List<Call> all = model.calls(call -> true);
      long ranks = all.stream().map(call -> model.rank(call.timeline())).distinct().count();
      List<Profile.Row> rows = index.profile().rows();
      assertThat(rows)
          .isSortedAccordingTo(Comparator.comparingDouble(row -> -row.inclusiveSeconds()))
          .extracting(Profile.Row::region)
          .containsExactlyInAnyOrderElementsOf(all.stream().map(Call::region).distinct().toList());
      for (Profile.Row row : rows) {
        List<Call> calls = model.calls(call -> call.region() == row.region());
        var ticks = calls.stream().mapToLong(Check::ticks).summaryStatistics();
        assertThat(row.calls()).isEqualTo(calls.size());
        assertThat(row.inclusiveSeconds()).isEqualTo(seconds((double) ticks.getSum()));
        assertThat(row.longestSeconds()).isEqualTo(seconds((double) ticks.getMax()));
        assertThat(row.exclusiveSeconds())
            .isEqualTo(seconds((double) model.exclusiveTicks(row.region())));
        Map<Integer, Long> byRank =
            calls.stream()
                .collect(groupingBy(c -> model.rank(c.timeline()), summingLong(Check::ticks)));
        long most = Collections.max(byRank.values());
        assertThat(byRank).containsEntry(row.slowestRank(), most);
        assertThat(row.imbalance())
            .isCloseTo(most == 0 ? 1 : 1.0 * most * ranks / ticks.getSum(), within(1e-9));
      }
      assertThat(index.profile().mpiShare()).isCloseTo(model.mpiShare(), within(1e-9));
    }

    void traffic() {
      List<Matrix.Cell> cells = new ArrayList<>();
      trace.messages().stream()
          .collect(groupingBy(m -> List.of(model.rank(m.from()), model.rank(m.to()))))
          .forEach(
              (ends, sent) ->
                  cells.add(new Matrix.Cell(ends.get(0), ends.get(1), sent.size(), bytes(sent))));
      assertThat(index.matrix().cells()).containsExactlyInAnyOrderElementsOf(cells);
      for (SizeClass size : index.messageSizes()) {
        List<Message> sent =
            trace.messages().stream()
                .filter(m -> size.leastBytes() <= m.bytes() && m.bytes() <= size.mostBytes())
                .toList();
        assertThat(size.messages()).isEqualTo(sent.size());
        assertThat(size.bytes()).isEqualTo(bytes(sent));
      }
      assertThat(index.messageSizes().stream().mapToLong(SizeClass::messages).sum())
          .isEqualTo(trace.messages().size());
    }

    void machineEvents() {
      for (int region = 0; region < definitions().regions().size(); region++) {
        for (int k : new int[] {1, MachineEvent.DEFAULT_K, 50}) {
          List<MachineEvent> expected = model.machineEvents(region, k);
          assertThat(index.machineEvents(region, k))
              .toIterable()
              .containsExactlyElementsOf(expected);
          assertThat(index.machineEvents(region, k, 1, 3))
              .isEqualTo(
                  new MachineEvent.Page(
                      expected.stream().skip(1).limit(3).toList(), expected.size()));
        }
      }
    }

    /** From many calls a pixel to many pixels a tick. No pixel's edge or middle is on a tick. */
    void picture(Random random) {
      int pixels = 1 + random.nextInt(60);
      double ticksPerPixel = Math.scalb(1.0, random.nextInt(12) - 2);
      double from = random.nextLong(trace.lastTick()) - ticksPerPixel * (pixels / 2) + 0.03;
      double to = from + pixels * ticksPerPixel;
      int timelines = definitions().timelines().size();
      int first = random.nextInt(timelines);
      int end = first + 1 + random.nextInt(timelines - first);
      Picture picture = index.draw(seconds(from), seconds(to), pixels, first, end - first);

      assertThat(picture.rows()).hasSize(end - first);
      for (Picture.Row row : picture.rows()) {
        List<Call> calls = model.calls(call -> call.timeline() == row.timeline());
        assertThat(row.lanes()).hasSize(calls.stream().mapToInt(Call::lane).max().orElse(-1) + 1);
        for (int lane = 0; lane < row.lanes().size(); lane++) {
          lane(row, lane, pixels, from, ticksPerPixel);
        }
      }
      for (Picture.Row row :
          index.draw(seconds(from), seconds(to), pixels, 0, timelines, true).rows()) {
        flatRow(row, pixels, from, ticksPerPixel);
      }
      assertThat(picture.hasAllArrows()).isTrue();
      assertThat(picture.arrows())
          .containsExactlyInAnyOrderElementsOf(
              trace.messages().stream()
                  .filter(m -> m.received() >= Math.max(0, from) && m.sent() <= to)
                  .filter(
                      m ->
                          (first <= m.from() && m.from() < end)
                              || (first <= m.to() && m.to() < end))
                  .map(this::arrow)
                  .toList());
    }

    private void lane(Picture.Row row, int lane, int pixels, double from, double ticksPerPixel) {
      List<Call> calls = model.calls(c -> c.timeline() == row.timeline() && c.lane() == lane);
      int[] regions = new int[pixels];
      for (int x = 0; x < pixels; x++) {
        double left = from + x * ticksPerPixel;
        double right = left + ticksPerPixel;
        Optional<Call> shown = NaiveModel.shown(calls, left, right);
        regions[x] = shown.map(Call::region).orElse(-1);
        assertThat(index.callAt(row.timeline(), lane, seconds(left), seconds(right)))
            .isEqualTo(shown.map(this::exactly));
      }
      assertThat(painted(row.lanes().get(lane), pixels)).isEqualTo(regions);
    }

    private void flatRow(Picture.Row row, int pixels, double from, double ticksPerPixel) {
      List<Call> calls = model.calls(call -> call.timeline() == row.timeline());
      int[] regions = new int[pixels];
      for (int x = 0; x < pixels; x++) {
        double left = from + x * ticksPerPixel;
        regions[x] =
            NaiveModel.innermost(calls, left, left + ticksPerPixel).map(Call::region).orElse(-1);
      }
      assertThat(row.lanes())
          .hasSize(Math.min(calls.size(), 1))
          .allSatisfy(boxes -> assertThat(painted(boxes, pixels)).isEqualTo(regions));
    }

    private static int[] painted(int[] boxes, int pixels) {
      int[] regions = new int[pixels];
      Arrays.fill(regions, -1);
      for (int box = 0; box < boxes.length; box += 3) {
        assertThat(boxes[box]).isBetween(box == 0 ? 0 : boxes[box - 2], boxes[box + 1] - 1);
        Arrays.fill(regions, boxes[box], boxes[box + 1], boxes[box + 2]);
      }
      return regions;
    }

    private Picture.Call exactly(Call call) {
      return new Picture.Call(
          call.region(), seconds((double) call.entered()), seconds((double) call.left()));
    }

    private Picture.Arrow arrow(Message m) {
      return new Picture.Arrow(
          m.from(), seconds((double) m.sent()), m.to(), seconds((double) m.received()), m.bytes());
    }

    private static long ticks(Call call) {
      return call.left() - call.entered();
    }

    private static long bytes(List<Message> messages) {
      return messages.stream().mapToLong(Message::bytes).sum();
    }
  }
}
