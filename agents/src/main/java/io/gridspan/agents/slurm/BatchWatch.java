package io.gridspan.agents.slurm;

import io.gridspan.agents.spool.Endings;
import io.gridspan.core.agent.Report;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is known of one batch job, from listings that may fail, or miss it for a while. */
public final class BatchWatch {
  /** How long a job must be missing from listings that worked, before it counts as gone. */
  static final Duration GRACE = Duration.ofSeconds(60);

  private static final int MIN_MISSES = 3;
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile("(?i)oom[-_ ]kill|exceeded (job |step )?memory limit");

  private final String name;
  private String id = "";
  private @Nullable QueueEntry last;
  private String problem = "";
  private long lastListingMs = Long.MIN_VALUE;
  private long firstMissMs;
  private int misses;
  private boolean started;

  public BatchWatch(String name) {
    this.name = name;
  }

  public synchronized void onSubmitted(String itsId) {
    id = itsId;
  }

  /** Its ranks have called, which is fresher news than any listing. */
  public synchronized void onStarted() {
    started = true;
  }

  /** The same listing may come more than once. */
  public synchronized void onListing(SharedQueue.Listing listing) {
    if (listing.askedAtMs() == lastListingMs || hasEnded()) {
      return;
    }
    lastListingMs = listing.askedAtMs();
    problem = listing.problem();
    // By name, since the id may never have come, and since Slurm uses ids again.
    Optional<QueueEntry> own =
        listing.entries().stream().filter(entry -> entry.name().equals(name)).findFirst();
    if (own.isPresent()) {
      last = own.get();
      id = own.get().id();
    }
    if (own.isPresent() || !problem.isEmpty()) {
      misses = 0;
    } else if (misses++ == 0) {
      firstMissMs = lastListingMs;
    }
  }

  /** Empty until it is known. */
  public synchronized String id() {
    return id;
  }

  public synchronized boolean hasEnded() {
    return last != null && last.meaning() != QueueEntry.Meaning.ALIVE;
  }

  /** Whether the last listing worked and lacked the job. */
  public synchronized boolean isMissing() {
    return misses > 0;
  }

  public synchronized boolean hasVanished() {
    return misses >= MIN_MISSES && lastListingMs - firstMissMs >= GRACE.toMillis();
  }

  /** A line for the user. */
  public synchronized String detail() {
    String job = id.isEmpty() ? "Slurm has not confirmed the job" : "Slurm job " + id;
    String state =
        last == null || (started && last.state().equals("PENDING"))
            ? job
            : job + ": " + last.describe();
    return state
        + (problem.isEmpty() ? "" : "; " + problem)
        + (misses > 0 && last != null ? "; now missing from the queue" : "");
  }

  /**
   * Corrects the ranks' own account by Slurm's. They see only a signal where Slurm knows the cause,
   * and may all exit with 0 after it, or after the kernel has killed a process for its memory.
   *
   * @param log what Slurm wrote to the job's own output
   */
  public synchronized Report.Ending explain(
      Report.Ending ending, String log, boolean cancelledHere) {
    QueueEntry.Meaning meaning = last == null ? QueueEntry.Meaning.ALIVE : last.meaning();
    String suffix = ending.message().isEmpty() ? "" : ". " + ending.message();
    if (meaning == QueueEntry.Meaning.OUT_OF_MEMORY || OUT_OF_MEMORY.matcher(log).find()) {
      return Endings.of(
          Report.Cause.FAILED,
          Math.max(1, ending.status()),
          "Slurm job " + id + " ran out of memory; ask for more, as with --mem-per-cpu" + suffix);
    }
    if (meaning == QueueEntry.Meaning.TIMED_OUT || log.contains("DUE TO TIME LIMIT")) {
      return Endings.timedOut("Slurm ended job " + id + " at its time limit");
    }
    boolean fromOutside =
        meaning == QueueEntry.Meaning.EVICTED
            || (meaning == QueueEntry.Meaning.CANCELLED && !cancelledHere);
    return fromOutside
        ? Endings.of(
            Report.Cause.FAILED,
            Math.max(1, ending.status()),
            detail() + ", and not by the portal's order")
        : ending;
  }
}
