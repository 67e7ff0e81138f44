package io.gridspan.core.trace.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.testing.GeneratedTrace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Figures that can be worked out by eye, and the edges that random traces never reach. */
class TraceIndexTest {
  @TempDir Path folder;

  @Test
  void profileLeavesOutCalleesAndCallsThatNeverEnd() throws IOException {
    TraceIndex index =
        ScriptedTrace.ofRanks(2)
            .call(0, "main", 0, 100)
            .call(0, "MPI_Recv", 10, 40)
            .enter(0, "never left", 50)
            .call(1, "main", 0, 100)
            .call(1, "MPI_Recv", 10, 20)
            .indexIn(folder);

    assertThat(index.profile())
        .isEqualTo(
            new Profile(
                List.of(
                    new Profile.Row(0, "main", 2, 200, 160, 100, 1, 0),
                    new Profile.Row(1, "MPI_Recv", 2, 40, 40, 30, 1.5, 0)),
                0.2));
  }

  @Test
  void regionsOfEqualTimeGoByCodePoint() throws IOException {
    ScriptedTrace trace = ScriptedTrace.ofRanks(1);
    List.of("😀", "b", "Ｚ", "B").forEach(name -> trace.call(0, name, 0, 0));

    assertThat(Summary.of(trace).regions())
        .extracting(Summary.RegionTotal::name)
        .containsExactly("B", "b", "Ｚ", "😀");
    assertThat(trace.indexIn(folder).summary()).isEqualTo(Summary.of(trace));
  }

  @ParameterizedTest
  @CsvSource({"4, 7, 1", "4, 8, 2", "1, 1, 1", "1, 2, 2"})
  void startsJoinWhileFewerThanKTimesNEventsLieBetween(int k, int between, int events)
      throws IOException {
    TraceIndex index =
        ScriptedTrace.ofRanks(3)
            .call(0, "barrier", 0, 10)
            .others(2, 1, between)
            .call(1, "barrier", 2, 11)
            .indexIn(folder);

    assertThat(index.machineEvents(0, k, 0, 10).events()).hasSize(events);
  }

  @Test
  void turnsOfATightLoopStayApartThoughOneRankRunsAhead() throws IOException {
    ScriptedTrace trace = ScriptedTrace.ofRanks(2);
    for (int turn = 0; turn < 3; turn++) {
      trace.call(0, "step", 10L * turn, 10L * turn + 5);
      trace.call(1, "step", 10L * turn + 12, 10L * turn + 17);
    }

    Ranks both = Ranks.parse("0-1");
    assertThat(trace.indexIn(folder).machineEvents(0, 4))
        .toIterable()
        .containsExactly(
            new MachineEvent(0, 0, 0, 17, 2, both),
            new MachineEvent(0, 1, 10, 27, 2, both),
            new MachineEvent(0, 2, 20, 37, 2, both));
  }

  @Test
  void neighboursShareACellWhereRanksAreMany() throws IOException {
    ScriptedTrace trace = ScriptedTrace.ofRanks(1025);
    trace.send(0, 1024, 0, 1).send(2, 1023, 0, 2).send(3, 0, 0, 4).send(3, -1, 0, 8);

    assertThat(trace.indexIn(folder).matrix())
        .isEqualTo(
            new Matrix(
                1025, 3, List.of(new Matrix.Cell(0, 1023, 2, 3), new Matrix.Cell(3, 0, 1, 4)), 1));
  }

  @Test
  void sizesHaveNoGapBetweenTheSmallestClassAndTheLargest() throws IOException {
    ScriptedTrace trace = ScriptedTrace.ofRanks(1).send(0, 0, 0, 0).send(0, 0, 0, 4);

    assertThat(trace.send(0, 0, 0, 7).indexIn(folder).messageSizes())
        .containsExactly(
            new SizeClass(0, 0, 1, 0),
            new SizeClass(1, 1, 0, 0),
            new SizeClass(2, 3, 0, 0),
            new SizeClass(4, 7, 2, 11));
  }

  @Test
  void absurdLengthsAreRefusedAndNotSummedWrongly() {
    ScriptedTrace trace = ScriptedTrace.ofRanks(1).send(0, 0, 0, Long.MAX_VALUE).send(0, 0, 0, 1);

    assertThatThrownBy(() -> Summary.of(trace))
        .isInstanceOf(BadTrace.class)
        .hasMessageContaining("8 EiB");
  }

  @Test
  void readingInParallelNamesTheSameMessageAsReadingInOrder() {
    ScriptedTrace withinAPart = ScriptedTrace.ofRanks(3).send(0, 0, 0, 0).send(2, 0, 0, 1);
    ScriptedTrace acrossParts = ScriptedTrace.ofRanks(3).send(0, 0, 0, 0).send(1, 0, 0, 1);

    for (ScriptedTrace trace : new ScriptedTrace[] {withinAPart, acrossParts}) {
      trace.send(2, 0, 0, Long.MAX_VALUE);
      assertThatThrownBy(() -> Tally.inOrder(trace, Progress.IGNORED))
          .hasMessageContainingAll("message 3", "8 EiB");
      assertThatThrownBy(() -> Tally.inParallel(trace))
          .hasMessageContainingAll("message 3", "8 EiB");
    }
  }

  @Test
  void timelinesWithoutARankHaveArrowsButNoCell() throws IOException {
    TraceIndex index =
        new ScriptedTrace(-1, -1).call(0, "idle", 0, 9).message(0, 1, 1, 2).indexIn(folder);

    assertThat(index.matrix()).isEqualTo(new Matrix(0, 1, List.of(), 1));
    assertThat(index.draw(0, 9, 10, 0, 2).arrows())
        .containsExactly(new Picture.Arrow(0, 1, 1, 2, 8));
    assertThat(index.machineEvents(0, 4).next()).isEqualTo(new MachineEvent(0, 0, 0, 9, 1, null));
  }

  @Test
  void aMessageMayArriveBeforeItIsSentWhereClocksDiffer() throws IOException {
    TraceIndex index = ScriptedTrace.ofRanks(2).message(0, 1, 7, 0).indexIn(folder);

    assertThat(index.draw(2, 4, 10, 0, 2).arrows())
        .containsExactly(new Picture.Arrow(0, 7, 1, 0, 8));
  }

  @Test
  void aWindowWithTooManyMessagesSaysSo() throws IOException {
    ScriptedTrace trace = ScriptedTrace.ofRanks(2);
    for (long time = 0; time <= Picture.MAX_ARROWS; time++) {
      trace.message(0, 1, time, time);
    }
    TraceIndex index = trace.indexIn(folder);

    Picture all = index.draw(0, Picture.MAX_ARROWS, 100, 0, 2);
    assertThat(all.hasAllArrows()).isFalse();
    assertThat(all.arrows()).isEmpty();
    assertThat(index.draw(1, Picture.MAX_ARROWS, 100, 0, 2).arrows()).hasSize(Picture.MAX_ARROWS);
  }

  @Test
  void callsOfNoLengthShowAtBothEndsOfTheWindow() throws IOException {
    TraceIndex index =
        ScriptedTrace.ofRanks(1).call(0, "a", 0, 0).call(0, "b", 100, 100).indexIn(folder);

    assertThat(index.draw(0, 100, 10, 0, 1).rows().get(0).lanes().get(0))
        .containsExactly(0, 1, 0, 9, 10, 1);
  }

  @Test
  void briefCallsDoNotHideTheirCallerInAFlatPicture() throws IOException {
    ScriptedTrace trace = ScriptedTrace.ofRanks(1).call(0, "solve", 0, 1000);
    for (long time = 1; time < 1000; time += 100) {
      trace.call(0, "MPI_Test", time, time + 1);
    }

    assertThat(trace.indexIn(folder).draw(0, 1000, 10, 0, 1, true).rows().get(0).lanes())
        .containsExactly(new int[] {0, 10, 0});
  }

  @Test
  void deepCallsAreCountedButNotDrawn() throws IOException {
    ScriptedTrace trace = ScriptedTrace.ofRanks(1);
    for (int depth = 0; depth < 100; depth++) {
      trace.call(0, "recurse", depth, 1000 - depth);
    }
    TraceIndex index = trace.indexIn(folder);

    assertThat(index.profile().rows().get(0).calls()).isEqualTo(100);
    assertThat(index.draw(0, 1000, 10, 0, 1).rows().get(0).lanes()).hasSize(Picture.MAX_LANES);
  }

  @Test
  void anEmptyTraceHasEmptyViews() throws IOException {
    TraceIndex index = new ScriptedTrace().indexIn(folder);

    assertThat(index.profile()).isEqualTo(new Profile(List.of(), 0));
    assertThat(index.messageSizes()).isEmpty();
    assertThat(index.draw(0, 1, 10, 0, 10).rows()).isEmpty();
  }

  @Test
  void wrongArgumentsAreNamed() throws IOException {
    TraceIndex index = ScriptedTrace.ofRanks(1).call(0, "main", 0, 1).indexIn(folder);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> index.draw(0, Double.NaN, 10, 0, 1))
        .withMessageContaining("window");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> index.draw(0, 1, Picture.MAX_PIXELS + 1, 0, 1))
        .withMessageContaining("width");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> index.callAt(0, 1, 0, 1))
        .withMessageContaining("lane");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> index.machineEvents(0, 0))
        .withMessageContaining("K");
  }

  @Test
  void progressNeverFallsAndAnInterruptedIndexIsNotWhole() throws IOException {
    GeneratedTrace trace = GeneratedTrace.of(3);
    List<Double> shares = new ArrayList<>();
    TraceIndex.build(trace, folder.resolve("whole"), shares::add);
    assertThat(shares).isSorted().allMatch(share -> share >= 0 && share <= 1);
    assertThat(TraceIndex.isWhole(folder.resolve("whole"))).isTrue();

    Progress stopAtLast =
        share -> {
          if (share >= shares.get(shares.size() - 1)) {
            throw new IOException("stopped");
          }
        };
    assertThatThrownBy(() -> TraceIndex.build(trace, folder.resolve("part"), stopAtLast))
        .hasMessage("stopped");
    assertThat(TraceIndex.isWhole(folder.resolve("part"))).isFalse();
  }
}
