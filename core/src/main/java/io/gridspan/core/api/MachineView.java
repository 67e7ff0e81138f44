package io.gridspan.core.api;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.job.SlurmOptions;
import org.jspecify.annotations.Nullable;

/**
 * A site that joins an elastic job with native ranks.
 *
 * @param number from 1, in the order in which the job's machines were asked for
 * @param state RUNNING while its ranks are attached
 * @param leaving it has been told to, and has not ended yet
 * @param failed it has ended, and neither by leaving nor with the job
 */
public record MachineView(
    int number,
    String site,
    int ranks,
    PartState state,
    String detail,
    String batchJob,
    boolean leaving,
    boolean failed) {

  /** Its processes are gone, though its output and results may still be on their way. */
  public boolean hasEnded() {
    return state.compareTo(PartState.COLLECTING) >= 0;
  }

  /** Where it stands, in a word or two for the user. */
  public String standing() {
    if (failed || leaving) {
      return failed ? "failed" : "leaving";
    }
    return switch (state) {
      case QUEUED -> "queued";
      case BUILDING -> "building";
      case PENDING -> "waiting for Slurm";
      case READY -> "starting";
      case RUNNING -> "attached";
      case COLLECTING, ENDED -> "ended";
    };
  }

  /**
   * What is asked of the site.
   *
   * @param mpi openmpi or mpich; empty for the site's own choice
   */
  public record Request(int ranks, String mpi, @Nullable SlurmOptions slurm) {
    public JobRequest.SiteRequest at(String site) {
      return new JobRequest.SiteRequest(
          site, ranks, mpi, slurm == null ? SlurmOptions.NONE : slurm);
    }
  }
}
