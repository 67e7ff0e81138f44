package io.gridspan.agents.slurm;

import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.SlurmOptions;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.launch.LaunchException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** The arguments of sbatch for one part. */
public final class BatchRequest {
  /** Slurm's own remarks, in the batch folder. */
  public static final String LOG = "log";

  /** These would run the part several times, not at all, or without an answer from sbatch. */
  private static final Pattern UNFIT =
      Pattern.compile("(-a.*|-W|--(array|wrap|wait|test-only)(=.*)?|:)");

  private final Task task;
  private final List<Machine.Partition> partitions;

  /** The partitions may be unknown. */
  public BatchRequest(Task task, List<Machine.Partition> partitions) {
    this.task = task;
    this.partitions = partitions;
  }

  /** Whether their time limits matter to the request. */
  public static boolean needsPartitions(Task task) {
    return task.sites().size() > 1 && task.work().timeLimitSeconds() > 0;
  }

  /** Unique, so that the job can be found and cancelled without its id. */
  public static String jobName(long job, String part) {
    return "gridspan-" + job + "-" + part;
  }

  public List<String> arguments(int ranks, String jobName, Path script) throws LaunchException {
    SlurmOptions options = task.slurm();
    List<String> words = new ArrayList<>(List.of("--ntasks=" + ranks));
    add(words, "--partition=", options.partition());
    add(words, "--account=", options.account());
    add(words, "--nodes=", options.nodes() == 0 ? "" : Integer.toString(options.nodes()));
    add(words, "--reservation=", options.reservation());
    add(words, "--begin=", options.begin());
    List<String> further = Words.split(options.options());
    if (further.stream().noneMatch(word -> word.matches("--time(=.*)?|-t.*"))) {
      words.addAll(timeOptions());
    }
    for (String word : further) {
      if (UNFIT.matcher(word).matches()) {
        throw new LaunchException(
            "the Slurm option " + word + " cannot be used, since a part is one batch job");
      }
      words.add(word);
    }
    // Last, since the later of two options wins.
    Collections.addAll(
        words,
        "--parsable",
        "--no-requeue",
        "--job-name=" + jobName,
        "--chdir=" + script.getParent(),
        "--output=" + LOG,
        "--error=" + LOG,
        script.toString());
    return words;
  }

  /**
   * The job's time counts from the start barrier, and Slurm's from the allocation. So a job that
   * may wait for other sites asks for that time too, and lets Slurm cut it back to the job's own.
   */
  private List<String> timeOptions() {
    int seconds = task.work().timeLimitSeconds();
    if (!needsPartitions(task)) {
      return seconds == 0 ? List.of() : List.of("--time=" + minutes(seconds));
    }
    String wanted = task.slurm().partition();
    int allowed =
        partitions.stream()
            .filter(
                partition ->
                    wanted.isEmpty() ? partition.isDefault() : partition.name().equals(wanted))
            .flatMapToInt(partition -> Partitions.minutes(partition.timeLimit()).stream())
            .min()
            .orElse(Integer.MAX_VALUE);
    int most = Math.min(allowed, minutes(seconds + task.meeting().barrierSeconds()));
    return List.of("--time=" + Math.max(most, minutes(seconds)), "--time-min=" + minutes(seconds));
  }

  private static int minutes(int seconds) {
    return (seconds + 59) / 60;
  }

  private static void add(List<String> words, String option, String value) {
    if (!value.isEmpty()) {
      words.add(option + value);
    }
  }
}
