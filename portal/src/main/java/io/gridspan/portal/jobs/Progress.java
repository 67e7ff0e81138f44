package io.gridspan.portal.jobs;

import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import io.gridspan.core.job.OutputKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Where a job stands, going by its parts. It reads no clock and no database. */
final class Progress {
  /** A doomed job waits this long for a silent site to confirm its end. */
  static final Duration GRACE = Duration.ofSeconds(30);

  /** And this long if it failed while running, since the site may hold the output that says why. */
  static final Duration GRACE_FOR_OUTPUT = Duration.ofMinutes(15);

  private Progress() {}

  /** What the portal knows beside the job. */
  interface Watch {
    Instant now();

    /** A barrier's time runs only while the portal is there to open it. */
    Instant listeningSince();

    boolean isOnline(Part part);

    Duration silence(Part part);
  }

  /** Takes every step that is due. Calling it again changes nothing. */
  static void advance(Job job, List<Part> partsAndMachines, Watch watch) {
    List<Part> parts = partsAndMachines.stream().filter(part -> !part.isMachine()).toList();
    for (Part part : parts) {
      if (part.siteId == null && part.state != PartState.ENDED) {
        job.condemn(Verdict.LOST, 1, "site " + part.site + " was removed");
        part.state = PartState.ENDED;
      }
    }
    if (job.verdict == null && job.admitted != null && job.started == null) {
      holdAtBarrier(job, parts, watch);
    }
    endUnclaimed(job, parts);
    boolean over = parts.stream().allMatch(part -> isOver(job, part, watch));
    List<Part> machines = partsAndMachines.stream().filter(Part::isMachine).toList();
    machines.forEach(machine -> MachineProgress.advance(job, machine, over, watch));
    if (job.ended == null
        && over
        && machines.stream().noneMatch(machine -> MachineProgress.isAwaited(machine, watch))) {
      end(job, watch.now());
      endUnclaimed(job, parts);
      job.jobKey = null;
    }
  }

  private static void endUnclaimed(Job job, List<Part> parts) {
    parts.stream()
        .filter(part -> job.verdict != null && part.claim == null && !mayFinishBuild(job, part))
        .forEach(part -> part.state = PartState.ENDED);
  }

  static Orders.Phase phase(Job job, Part part) {
    if (part.isMachine()) {
      return MachineProgress.phase(job, part);
    }
    if (job.verdict != null) {
      return mayFinishBuild(job, part) ? Orders.Phase.PREPARE : Orders.Phase.STOP;
    }
    return job.started == null ? Orders.Phase.PREPARE : Orders.Phase.START;
  }

  /** When one site's build has failed, the user wants to see what the other compilers say too. */
  private static boolean mayFinishBuild(Job job, Part part) {
    return job.verdict == Verdict.BUILD_FAILED
        && job.ended == null
        && part.state == PartState.BUILDING;
  }

  private static void holdAtBarrier(Job job, List<Part> parts, Watch watch) {
    List<Part> late =
        parts.stream()
            .filter(part -> !part.hasReached(PartState.READY) || !watch.isOnline(part))
            .toList();
    if (late.isEmpty() && !job.awaitsModule()) {
      job.started = watch.now();
      job.state = JobState.RUNNING;
      job.detail = "";
      return;
    }
    if (job.firstReady == null && parts.stream().anyMatch(p -> p.hasReached(PartState.READY))) {
      job.firstReady = watch.now();
    }
    String names = late.stream().map(part -> part.site).collect(Collectors.joining(", "));
    String sites =
        late.isEmpty()
            ? "the build for " + OutputKind.PORTABLE_NODES
            : (late.size() == 1 ? "site " : "sites ") + names;
    if (job.firstReady != null
        && Collections.max(List.of(job.firstReady, watch.listeningSince()))
            .plus(job.barrier())
            .isBefore(watch.now())) {
      job.condemn(
          Verdict.TIMED_OUT,
          1,
          "%s did not reach the start barrier within %d s; run it again with a longer time-out"
              .formatted(sites, job.barrier().toSeconds()));
    } else if (late.isEmpty()) {
      job.state = JobState.BUILDING;
      job.detail = "waiting for " + sites;
    } else if (late.stream().anyMatch(part -> part.state == PartState.BUILDING)) {
      job.state = JobState.BUILDING;
      job.detail = "";
    } else if (late.stream().anyMatch(part -> part.state == PartState.PENDING)) {
      job.state = JobState.QUEUED;
      job.detail = "waiting for Slurm at " + sites;
    } else {
      job.detail = "waiting at the start barrier for " + sites + ", offline";
    }
  }

  private static boolean isOver(Job job, Part part, Watch watch) {
    Duration grace =
        job.started == null || job.verdict == Verdict.CANCELLED ? GRACE : GRACE_FOR_OUTPUT;
    return part.state == PartState.ENDED
        || (job.verdict != null && watch.silence(part).compareTo(grace) > 0);
  }

  private static void end(Job job, Instant now) {
    job.ended = now;
    if (job.verdict == null) {
      job.state = JobState.SUCCEEDED;
      job.exitStatus = 0;
    } else {
      job.state = job.verdict == Verdict.CANCELLED ? JobState.CANCELLED : JobState.FAILED;
    }
  }
}
