package io.gridspan.agents.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.agents.host.Finished;
import io.gridspan.core.agent.Machine;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads what Slurm 22.05 printed, and what users of other versions report. */
class SlurmOutputTest {
  @Test
  void readsTheQueueAndKeepsSlurmsOwnWords() {
    List<QueueEntry> entries =
        QueueEntry.parse(
            """
        CLUSTER: test
        7|PENDING|BeginTime|gridspan-8-8aac7172-d7b4-4675-bd1b-db1ca15bcef6
        1|COMPLETED|None|gridspan-1-60ac3934-7b78-49bd-a906-35c52a6b5b7b
        11|FAILED|NonZeroExitCode|gridspan-12-29221e80-6fae-4669-8c52-7ba5b70047ae\r
        12|TIMEOUT|TimeLimit|gridspan-1-5e90c452-6204-4944-a1ac-4d12cd68f1a8
        13_[1-4]|PENDING|ReqNodeNotAvail, UnavailableNodes:n[1-2]|a|name with bars
        """);

    assertThat(entries.stream().map(entry -> entry.id() + " " + entry.describe()))
        .containsExactly(
            "7 PENDING (BeginTime)",
            "1 COMPLETED",
            "11 FAILED (NonZeroExitCode)",
            "12 TIMEOUT (TimeLimit)",
            "13_[1-4] PENDING (ReqNodeNotAvail, UnavailableNodes:n[1-2])");
    assertThat(entries.get(2).name()).endsWith("47ae");
    assertThat(entries.get(4).name()).isEqualTo("a|name with bars");
  }

  @ParameterizedTest
  @CsvSource({
    "RUNNING,ALIVE",
    "COMPLETING,ALIVE",
    "SUSPENDED,ALIVE",
    "A_STATE_OF_NEXT_YEAR,ALIVE",
    "'',ALIVE",
    "COMPLETED,COMPLETED",
    "FAILED,FAILED",
    "CANCELLED by 123,CANCELLED",
    "CANCELLED+,CANCELLED",
    "TIMEOUT,TIMED_OUT",
    "OUT_OF_MEMORY,OUT_OF_MEMORY",
    "NODE_FAIL,EVICTED",
    "PREEMPTED,EVICTED"
  })
  void aStateThatIsNotKnownEndsNothing(String state, QueueEntry.Meaning meaning) {
    assertThat(new QueueEntry("1", state, "", "").meaning()).isEqualTo(meaning);
  }

  @Test
  void readsPartitions() {
    assertThat(Partitions.parse("short*|2/6/0/8|10:00\nlong|0/4/0/4|infinite\nsinfo: a banner\n"))
        .containsExactly(
            new Machine.Partition("short", true, 8, 6, "10:00"),
            new Machine.Partition("long", false, 4, 4, "infinite"));
    assertThat(
            Stream.of("10:00", "4:30:00", "2-00:00:00", "infinite")
                .map(time -> Partitions.minutes(time).orElse(-1)))
        .containsExactly(10, 270, 2880, -1);
  }

  @Test
  void tellsARefusalFromAnAnswerThatWasLost() {
    assertThat(Submission.of(new Finished(0, "17\n", "")))
        .isEqualTo(new Submission.Taken("17", ""));
    assertThat(
            Submission.of(new Finished(0, "You have 20 hours left\n17;west\n", "sbatch: a notice")))
        .isEqualTo(new Submission.Taken("17", "west"));
    String refusal =
        "sbatch: error: invalid partition specified: nope\nsbatch: error: Batch job submission failed: Invalid partition name specified";
    assertThat(Submission.of(new Finished(1, "", refusal + "\n")))
        .isEqualTo(new Submission.Refused(refusal));
    assertThat(
            Stream.of(
                    new Finished(
                        1,
                        "",
                        "sbatch: error: Batch job submission failed: Socket timed out on send/recv operation\n"),
                    new Finished(Finished.TOO_SLOW, "", ""),
                    new Finished(137, "", ""),
                    new Finished(0, "", ""))
                .map(Submission::of))
        .hasOnlyElementsOfType(Submission.Unsure.class);
  }

  @Property(seed = "7")
  void noiseAroundALineChangesNothing(
      @ForAll @Chars({'1', '9', '|', '*', '/', ':', '-', ' ', 'x', '\n', '\r', '\t'})
          String noise) {
    assertThat(QueueEntry.parse(noise + "\n5|RUNNING|None|own\n" + noise))
        .contains(new QueueEntry("5", "RUNNING", "None", "own"));
    assertThat(Partitions.parse(noise + "\np|0/1/0/1|infinite\n" + noise))
        .contains(new Machine.Partition("p", false, 1, 1, "infinite"));
  }
}
