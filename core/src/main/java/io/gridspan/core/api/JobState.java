package io.gridspan.core.api;

/** The state of a job at the portal. */
public enum JobState {
  /** In the portal's queue or, after its build, in Slurm's. */
  QUEUED,
  BUILDING,
  RUNNING,
  SUCCEEDED,
  FAILED,
  CANCELLED;

  public boolean isFinal() {
    return this == SUCCEEDED || this == FAILED || this == CANCELLED;
  }
}
