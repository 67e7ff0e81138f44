package io.gridspan.core.api;

import io.gridspan.core.agent.PartState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job in full.
 *
 * @param detail what it is waiting for, or why it ended as it did
 * @param exitStatus once it has ended
 * @param request as it was submitted, without its files
 * @param machines that have joined it or were to, the oldest first
 * @param outputBytes the length of its log so far
 * @param trace the id of what it has recorded, in the repository of traces
 */
public record JobView(
    long id,
    String name,
    String owner,
    JobState state,
    String detail,
    @Nullable Integer exitStatus,
    Instant submitted,
    @Nullable Instant started,
    @Nullable Instant ended,
    JobRequest request,
    List<PartView> parts,
    List<MachineView> machines,
    List<Event> history,
    long outputBytes,
    @Nullable Long trace) {
  public JobView {
    machines = Objects.requireNonNullElse(machines, List.of());
  }

  /**
   * One site's share.
   *
   * @param batchJob Slurm's id for it, if any
   */
  public record PartView(String site, int ranks, PartState state, String detail, String batchJob) {}

  /** A change of state. */
  public record Event(Instant at, JobState state, String detail) {}
}
