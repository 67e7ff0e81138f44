package io.gridspan.agents.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.agents.spool.Endings;
import io.gridspan.core.agent.Report;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BatchWatchTest {
  private static final Report.Ending SUCCESS = Endings.of(Report.Cause.SUCCEEDED, 0, "");
  private static final Report.Ending KILLED =
      Endings.of(Report.Cause.FAILED, 143, "rank 1 was killed");

  private final BatchWatch watch = new BatchWatch("own");
  private long nowMs;

  private void list(int secondsLater, String problem, QueueEntry... entries) {
    nowMs += secondsLater * 1000L;
    watch.onListing(new SharedQueue.Listing(nowMs, List.of(entries), problem));
  }

  private void see(String state) {
    list(1, "", new QueueEntry("5", state, "None", "own"));
  }

  @Test
  void aJobThatIsBrieflyMissingIsNotGone() {
    see("PENDING");
    for (int round = 0; round < 3; round++) {
      list(15, "");
      list(15, "");
      list(15, "");
      assertThat(watch.isMissing()).isTrue();
      assertThat(watch.hasVanished()).isFalse();
      see("PENDING");
    }
    IntStream.range(0, 5).forEach(i -> list(15, ""));
    assertThat(watch.hasVanished()).isTrue();
    assertThat(watch.detail()).isEqualTo("Slurm job 5: PENDING; now missing from the queue");
  }

  @Property(seed = "11")
  void failedListingsProveNothingHoweverLongTheyLast(
      @ForAll List<@IntRange(max = 7200) Integer> gaps) {
    see("RUNNING");
    gaps.forEach(gap -> list(gap, "squeue failed"));

    assertThat(watch.hasVanished() || watch.hasEnded()).isFalse();
    assertThat(watch.detail()).startsWith("Slurm job 5: RUNNING");
  }

  @Test
  void findsAJobWhoseIdNeverCameAndIgnoresAnotherWithItsId() {
    list(1, "", new QueueEntry("5", "FAILED", "None", "another"));
    assertThat(watch.id()).isEmpty();
    assertThat(watch.hasEnded()).isFalse();

    see("PENDING");
    assertThat(watch.id()).isEqualTo("5");
  }

  @Test
  void theLastStateOutlastsThePurge() {
    see("COMPLETED");
    IntStream.range(0, 9).forEach(i -> list(60, ""));

    assertThat(watch.hasVanished()).isFalse();
    assertThat(watch.explain(SUCCESS, "", false)).isEqualTo(SUCCESS);
  }

  @Test
  void aKillForMemoryFailsAJobThatExitedWithZero() {
    String log = "slurmstepd: error: Detected 1 oom-kill event(s) in StepId=5.batch.";
    see("COMPLETING");
    Report.Ending byLog = watch.explain(SUCCESS, log, false);
    see("OUT_OF_MEMORY");

    assertThat(watch.explain(SUCCESS, "", false)).isEqualTo(byLog);
    assertThat(byLog.cause()).isEqualTo(Report.Cause.FAILED);
    assertThat(byLog.status()).isPositive();
    assertThat(byLog.message()).contains("out of memory");
  }

  @Test
  void aTimeLimitShowsInTheLogOrTheState() {
    String log =
        "slurmstepd-n1: error: *** JOB 12 ON n1 CANCELLED AT 2026-12-25T10:28:37 DUE TO TIME LIMIT ***";
    assertThat(watch.explain(KILLED, log, false).cause()).isEqualTo(Report.Cause.TIMED_OUT);
    see("TIMEOUT");
    assertThat(watch.explain(SUCCESS, "", false).cause()).isEqualTo(Report.Cause.TIMED_OUT);
  }

  @Test
  void onlyAStrangersCancellationIsNews() {
    see("CANCELLED by 123");

    assertThat(watch.explain(KILLED, "", true)).isEqualTo(KILLED);
    assertThat(watch.explain(KILLED, "", false).message())
        .startsWith("Slurm job 5: CANCELLED by 123");
  }
}
