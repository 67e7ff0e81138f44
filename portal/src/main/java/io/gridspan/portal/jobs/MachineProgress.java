package io.gridspan.portal.jobs;

import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import java.time.Instant;

/**
 * Where a machine stands. Its job decides about it, but it never decides about its job, and holds
 * up only its end, for a moment. It reads no clock and no database.
 */
final class MachineProgress {
  private MachineProgress() {}

  /** Takes every step that is due. Calling it again changes nothing. */
  static void advance(Job job, Part machine, boolean fixedAreOver, Progress.Watch watch) {
    if (machine.state == PartState.ENDED) {
      return;
    }
    if (fixedAreOver && machine.outlived == null) {
      machine.outlived = watch.now();
    }
    if (machine.siteId == null) {
      machine.state = PartState.ENDED;
      machine.detail = "its site was removed";
      machine.failed = true;
    } else if (machine.claim == null && !reasonToGo(job, machine).isEmpty()) {
      machine.state = PartState.ENDED;
      machine.detail = reasonToGo(job, machine);
    }
  }

  /** Whether the job's end waits for its last output. */
  static boolean isAwaited(Part machine, Progress.Watch watch) {
    Instant outlived = machine.outlived;
    return machine.state != PartState.ENDED
        && watch.silence(machine).compareTo(Progress.GRACE) <= 0
        && (outlived == null || outlived.plus(Progress.GRACE).isAfter(watch.now()));
  }

  static Orders.Phase phase(Job job, Part machine) {
    return job.verdict != null || job.ended != null || machine.dismissal == Part.Dismissal.STOP
        ? Orders.Phase.STOP
        : Orders.Phase.START;
  }

  /** Empty while it is to stay. */
  static String reasonToGo(Job job, Part machine) {
    if (job.verdict != null) {
      return "the job was stopped";
    }
    if (machine.dismissal == Part.Dismissal.STOP) {
      return "it was told to leave at once";
    }
    if (machine.outlived != null) {
      return "the job has ended";
    }
    return machine.dismissal == null ? "" : "it was told to leave before it had joined";
  }
}
