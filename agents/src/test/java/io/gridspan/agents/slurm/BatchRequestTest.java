package io.gridspan.agents.slurm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.SlurmOptions;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.launch.LaunchException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchRequestTest {
  private static final List<Machine.Partition> PARTITIONS =
      Partitions.parse("short*|0/8/0/8|10:00\nlong|0/4/0/4|infinite");

  private static String arguments(SlurmOptions options, int sites, int seconds)
      throws LaunchException {
    Task.Work work =
        new Task.Work(
            List.of(), Task.Build.NONE, List.of(), "p", List.of(), Map.of(), "", seconds, "");
    Task task =
        new Task(
            1,
            "u",
            "a",
            Collections.nCopies(sites, new Task.Member("a", 4)),
            work,
            new Task.Meeting("", "", null, true, 3600),
            SiteSettings.DEFAULT,
            "",
            options,
            false,
            0,
            0,
            null,
            null);
    return Words.join(
        new BatchRequest(task, PARTITIONS).arguments(4, "name", Path.of("/b/script")));
  }

  private static SlurmOptions options(String partition, String further) {
    return new SlurmOptions(partition, "", 0, "", "", further);
  }

  @Test
  void asksForAllThatWasNamedAndHasTheLastWord() throws LaunchException {
    assertThat(
            arguments(
                new SlurmOptions(
                    "long", "my account", 2, "course", "now+1hour", "--requeue -J other"),
                1,
                61))
        .isEqualTo(
            "--ntasks=4 --partition=long '--account=my account' --nodes=2 --reservation=course --begin=now+1hour --time=2 --requeue -J other --parsable --no-requeue --job-name=name --chdir=/b --output=log --error=log /b/script");
  }

  @Test
  void addsTheBarriersTimeAsFarAsThePartitionAllows() throws LaunchException {
    assertThat(arguments(options("long", ""), 2, 120)).contains("--time=62 --time-min=2 ");
    assertThat(arguments(options("", ""), 2, 120)).contains("--time=10 --time-min=2 ");
    assertThat(arguments(options("", ""), 2, 1200)).contains("--time=20 --time-min=20 ");
    assertThat(arguments(options("", "--time-min=5"), 1, 1200)).contains("--time=20 ");
    assertThat(arguments(options("", "-t 5"), 2, 1200)).doesNotContain("--time");
    assertThat(arguments(options("", ""), 2, 0)).doesNotContain("--time");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--array=1-3", "-a1-3", "--wrap true", "--wait", "-W", "--test-only", ":"})
  void refusesWhatWouldNotRunThePartOnce(String option) {
    assertThatThrownBy(() -> arguments(options("", option), 1, 0))
        .hasMessageContaining("cannot be used");
  }
}
