package io.gridspan.agents.supervisor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.host.Script;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.slurm.BatchJob;
import io.gridspan.agents.slurm.BatchRequest;
import io.gridspan.agents.slurm.SharedQueue;
import io.gridspan.agents.slurm.Slurm;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.OutputKind;
import io.gridspan.gateway.launch.LaunchException;
import io.gridspan.gateway.site.Gateway;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;

/**
 * The site's launcher in a batch job. The keepers' calls to the gateway tell when it has its nodes
 * and how its ranks end, so Slurm is seldom asked, and a job goes on while Slurm cannot answer.
 */
final class SlurmLaunch implements Launch {
  /** For a batch job to end by itself, and again after it has been cancelled. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(15);

  /** A Slurm that is slower than this does not keep the ranks running. */
  private static final long CANCEL_LEAD_MS = 5000;

  private static final long STEP_MS = 50;
  private static final int MAX_LOG_BYTES = 64 * 1024;

  private final Part part;
  private final Gateway gateway;
  private final String launcher;
  private final Path folder;
  private final List<Tail> tails;
  private final BatchJob job;
  private boolean exitSeen;

  SlurmLaunch(Part part, Prepared prepared, Path launchScript, Gateway gateway)
      throws EndedEarly, IOException, LaunchException, InterruptedException {
    this.part = part;
    this.gateway = gateway;
    launcher = prepared.launcher().get(0);
    folder = part.folder().batch();
    tails =
        List.of(
            new Tail(folder.resolve("out"), part.spool().stream(OutputKind.STDOUT)),
            new Tail(folder.resolve("err"), part.spool().stream(OutputKind.STDERR)));
    Slurm slurm = new Slurm(prepared.site());
    String name = BatchRequest.jobName(part.task().job(), part.folder().id());
    List<Machine.Partition> partitions =
        BatchRequest.needsPartitions(part.task())
            ? part.watch().await(Background.call("sinfo", slurm::partitionsIfKnown))
            : List.of();
    List<String> arguments =
        new BatchRequest(part.task(), partitions)
            .arguments(part.ranks(), name, folder.resolve("script"));
    PrivateFiles.createFolders(folder);
    script(launchScript).writeTo(folder.resolve("script"));
    job = new BatchJob(slurm, new SharedQueue(slurm, part.folder().slurmListings()), name, folder);
    gateway.keepersCame().thenRun(job.watch()::onStarted).thenRun(job::hurry);
    job.start(
        arguments,
        problem -> gateway.abandon(Outcome.failure("site " + part.task().site() + ": " + problem)));
  }

  @Override
  public boolean poll() throws IOException {
    if (gateway.stopping().isDone() || gateway.complaintsExpected().isDone()) {
      // A launcher that has exited by itself explains the failure, and its words stay.
      tails.stream().filter(tail -> !exitSeen && isReady()).forEach(Tail::hideComplaints);
    }
    OptionalInt status = exitSeen ? OptionalInt.empty() : exitStatus();
    boolean more = false;
    for (Tail tail : tails) {
      more |= tail.copy();
    }
    if (status.isPresent()) {
      exitSeen = true;
      gateway.onLauncherExit(launcher, status.getAsInt());
    } else if (!isReady() && !exitSeen && (job.watch().hasEnded() || job.watch().hasVanished())) {
      gateway.abandon(
          Outcome.failure(
              "site %s: the batch job ended before its ranks had started (%s); its nodes must see the agent's folder"
                  .formatted(part.task().site(), detail())));
    }
    return more;
  }

  @Override
  public void onStopOrder() throws InterruptedException {
    tails.forEach(Tail::hideComplaints);
    Background.isDoneWithin(Background.call("scancel", job::cancel), CANCEL_LEAD_MS);
  }

  @Override
  public boolean isReady() {
    return gateway.keepersCame().isDone();
  }

  @Override
  public String batchJob() {
    return job.watch().id();
  }

  @Override
  public String detail() {
    return job.watch().detail();
  }

  @Override
  public Report.Ending finish(Report.Ending ending) throws IOException, InterruptedException {
    job.hurry();
    // With its keepers gone, a launcher ends by itself, and Slurm's last state is worth having.
    boolean stopped = ending.cause() == Report.Cause.STOPPED;
    boolean ended = (isReady() || exitSeen) && awaitEnd(stopped ? Duration.ZERO : LAST_WORDS);
    boolean cancelledHere = !ended && !job.watch().hasEnded();
    if (!ended && job.cancel()) {
      awaitEnd(LAST_WORDS);
    }
    job.forget();
    for (Tail tail : tails) {
      tail.finish();
    }
    String log = log();
    if (!stopped) {
      part.spool().stream(OutputKind.STDERR).write(log.getBytes(ISO_8859_1));
    }
    return stopped ? ending : job.watch().explain(ending, log, cancelledHere);
  }

  /**
   * Output passes through head, which bounds its files, and then cat, which lets the ranks write
   * on. The folder "started" makes a second run do nothing, even if an administrator requeues it.
   */
  private Script script(Path launchScript) {
    String cap =
        "cap() { trap '' TERM; stdbuf -o0 head -c %d >\"$1\"; cat >/dev/null; }"
            .formatted(part.task().maxOutputBytes());
    return new Script()
        .code("#!/bin/bash")
        .enter(folder)
        .code("mkdir started || exit")
        .code(
            "trap " + Script.quote("echo $? >" + Script.quote(folder.resolve("status"))) + " EXIT")
        .code(SiteEnvironment.asScript(part.task().settings().setup()))
        .enter(folder)
        .code(cap)
        .code("set -o pipefail")
        .code(
            "{ /bin/sh "
                + Script.quote(launchScript)
                + " 2>&1 >&3 3>&- | cap err 3>&-; } 3>&1 | cap out");
  }

  /** The time runs anew while output keeps coming. */
  private boolean awaitEnd(Duration patience) throws IOException, InterruptedException {
    long startNs = System.nanoTime();
    while (!job.watch().hasEnded() && !(exitSeen && job.watch().isMissing())) {
      if (poll() && !patience.isZero()) {
        startNs = System.nanoTime();
      } else if (System.nanoTime() - startNs >= patience.toNanos()) {
        return exitSeen;
      } else {
        Thread.sleep(STEP_MS);
      }
    }
    return true;
  }

  private OptionalInt exitStatus() throws IOException {
    Path file = folder.resolve("status");
    String text = Files.exists(file) ? Files.readString(file, ISO_8859_1) : "";
    return text.matches("[0-9]{1,3}\n")
        ? OptionalInt.of(Integer.parseInt(text.strip()))
        : OptionalInt.empty();
  }

  private String log() throws IOException {
    try (InputStream in = Files.newInputStream(folder.resolve(BatchRequest.LOG))) {
      return new String(in.readNBytes(MAX_LOG_BYTES), ISO_8859_1);
    } catch (NoSuchFileException neverStarted) {
      return "";
    }
  }
}
