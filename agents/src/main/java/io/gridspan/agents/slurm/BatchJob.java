package io.gridspan.agents.slurm;

import io.gridspan.core.Daemons;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Submits one batch job and follows it, on a thread of its own since Slurm may be slow to answer.
 */
public final class BatchJob {
  /** Slurm's controller serves a whole centre, and must not be asked often. */
  private static final long USUAL_MS = 15_000;

  private static final long SOONEST_MS = 500;
  private static final long STEP_MS = 100;
  private static final int CANCEL_ATTEMPTS = 3;

  /** In the batch folder, for whoever has to cancel the job if the supervisor dies. */
  private static final String CLUSTER_FILE = "cluster";

  private final Slurm slurm;
  private final SharedQueue queue;
  private final String name;
  private final Path folder;
  private final BatchWatch watch;
  private final CompletableFuture<Boolean> mayExist = new CompletableFuture<>();

  private volatile boolean cancelled;
  private volatile boolean forgotten;

  /** News is likeliest just after this moment, and is asked for ever less often. */
  private volatile long eventMs;

  public BatchJob(Slurm slurm, SharedQueue queue, String name, Path folder) {
    this.slurm = slurm;
    this.queue = queue;
    this.name = name;
    this.folder = folder;
    watch = new BatchWatch(name);
  }

  /** Cancels the job of a batch folder, whether or not it was ever submitted. */
  public static void cancel(Slurm slurm, String name, Path folder)
      throws IOException, InterruptedException {
    Path cluster = folder.resolve(CLUSTER_FILE);
    slurm.cancel(name, Files.exists(cluster) ? Files.readString(cluster) : "");
  }

  public BatchWatch watch() {
    return watch;
  }

  /** A job whose fate is unsure is never submitted again; it is looked for by its name. */
  public void start(List<String> arguments, Consumer<String> onFailure) {
    Daemons.start(
        "slurm",
        () -> {
          try {
            Submission submission = slurm.submit(arguments);
            if (submission instanceof Submission.Refused refused) {
              mayExist.complete(false);
              onFailure.accept("Slurm refused the job: " + refused.complaint());
              return;
            }
            String cluster = "";
            if (submission instanceof Submission.Taken taken) {
              watch.onSubmitted(taken.id());
              cluster = taken.cluster();
              Files.writeString(folder.resolve(CLUSTER_FILE), cluster);
            }
            mayExist.complete(true);
            follow(cluster);
            if (submission instanceof Submission.Unsure unsure && watch.id().isEmpty()) {
              onFailure.accept("Slurm did not take the job: " + unsure.complaint());
            }
          } catch (IOException | InterruptedException e) {
            mayExist.complete(!watch.id().isEmpty());
            onFailure.accept("cannot submit to Slurm: " + e.getMessage());
          }
        });
  }

  /** Asks Slurm soon, because the job has changed its state. */
  public void hurry() {
    eventMs = System.currentTimeMillis();
  }

  /**
   * False if there is no job, or Slurm cannot be told. Such a job ends as soon as it starts, since
   * its keepers find no job file.
   */
  public boolean cancel() throws InterruptedException {
    for (int attempt = 0; !cancelled && attempt < CANCEL_ATTEMPTS && mayExist.join(); attempt++) {
      try {
        cancel(slurm, name, folder);
        cancelled = true;
        hurry();
      } catch (IOException e) {
        Thread.sleep(SOONEST_MS);
      }
    }
    return cancelled;
  }

  /** Stops asking about the job. */
  public void forget() {
    forgotten = true;
  }

  private void follow(String cluster) throws InterruptedException {
    hurry();
    long submittedMs = System.currentTimeMillis();
    long askedMs = submittedMs;
    while (!forgotten && !watch.hasEnded() && !(watch.hasVanished() && watch.id().isEmpty())) {
      long nowMs = System.currentTimeMillis();
      long intervalMs = Math.max(SOONEST_MS, Math.min(USUAL_MS, (nowMs - eventMs) / 2));
      if (Math.abs(nowMs - askedMs) >= intervalMs) {
        askedMs = nowMs;
        watch.onListing(queue.since(Math.max(submittedMs, nowMs - intervalMs), cluster));
      }
      Thread.sleep(STEP_MS);
    }
  }
}
