package io.gridspan.agents.client;

import io.gridspan.core.Texts;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.MachineView;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A job as a terminal shows it. */
public final class JobSummary {
  private JobSummary() {}

  /** The first line is the state alone, for scripts. */
  public static List<String> lines(JobView job, ZoneId zone) {
    List<String> lines = new ArrayList<>(List.of(job.state().name()));
    add(lines, "detail", job.detail());
    add(lines, "job", (job.id() + " " + job.name()).strip());
    add(lines, "owner", job.owner());
    add(lines, "submitted", time(job.submitted(), zone));
    add(lines, "started", time(job.started(), zone));
    add(lines, "ended", time(job.ended(), zone));
    add(lines, "exit status", job.exitStatus());
    add(lines, "trace", job.trace());
    for (JobView.PartView part : job.parts()) {
      String state = part.state().name().toLowerCase(Locale.ROOT);
      String detail = part.detail().equals(job.detail()) ? "" : part.detail();
      add(lines, "site " + part.site(), share(part.ranks(), state, part.batchJob(), detail));
    }
    for (MachineView machine : job.machines()) {
      String share =
          share(machine.ranks(), machine.standing(), machine.batchJob(), machine.detail());
      add(lines, "machine " + machine.number(), "site " + machine.site() + ", " + share);
    }
    return lines;
  }

  private static String share(int ranks, String state, String batchJob, String detail) {
    return Texts.count(ranks, "rank")
        + ", "
        + state
        + (batchJob.isEmpty() ? "" : ", Slurm job " + batchJob)
        + (detail.isEmpty() ? "" : ": " + detail);
  }

  /** Never 0 for a job that did not succeed, even if no process of it has failed. */
  public static int exitStatus(JobView job) {
    if (job.state() == JobState.SUCCEEDED) {
      return 0;
    }
    Integer status = job.exitStatus();
    return status != null && status > 0 && status <= 255 ? status : 1;
  }

  private static String time(@Nullable Instant at, ZoneId zone) {
    return at == null
        ? ""
        : DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss xxx").format(at.atZone(zone));
  }

  private static void add(List<String> lines, String label, @Nullable Object value) {
    if (value != null && !value.toString().isEmpty()) {
      lines.add("%-12s %s".formatted(label + ":", value));
    }
  }

  /** A job that is stopped does not wait for ever for a silent site. Tells of each such site. */
  static boolean isWhole(JobView job, Consumer<String> log) {
    List<JobView.PartView> silent =
        job.parts().stream().filter(part -> part.state() != PartState.ENDED).toList();
    silent.forEach(
        part ->
            log.accept(
                "site "
                    + part.site()
                    + " was offline when the job ended; more output and files may follow when it is back"));
    return silent.isEmpty();
  }
}
