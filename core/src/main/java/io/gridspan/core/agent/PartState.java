package io.gridspan.core.agent;

/** How far one site's share of a job has come. It may skip states, and never goes back. */
public enum PartState {
  /** In the portal's queue. No agent reports this. */
  QUEUED,
  /** Fetching its files, or compiling. */
  BUILDING,
  /** In Slurm's queue. */
  PENDING,
  /** At the start barrier, with its processors. */
  READY,
  RUNNING,
  /** Its processes are gone; output and results are on their way. */
  COLLECTING,
  /** The portal has all of it. */
  ENDED
}
