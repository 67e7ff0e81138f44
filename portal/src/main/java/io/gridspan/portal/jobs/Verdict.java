package io.gridspan.portal.jobs;

/** Why a job does not succeed, from the cause that says least to the one that says most. */
enum Verdict {
  /** A site gave up, though the portal had not told it to. */
  STOPPED,
  FAILED,
  LOST,
  TIMED_OUT,
  BUILD_FAILED,
  CANCELLED
}
