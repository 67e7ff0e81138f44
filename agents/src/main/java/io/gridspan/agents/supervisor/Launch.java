package io.gridspan.agents.supervisor;

import io.gridspan.core.agent.Report;
import java.io.IOException;

/** A part's launcher, on this node or in a batch job. */
sealed interface Launch permits LocalLaunch, SlurmLaunch {
  /** Does what is due. True if anything has happened. */
  boolean poll() throws IOException;

  /** Comes before the gateway ends the ranks, so that a batch system records no failure. */
  void onStopOrder() throws InterruptedException;

  /** Whether the ranks have their processors. */
  boolean isReady();

  /** Empty without a batch system. */
  String batchJob();

  /** A line for the user. */
  String detail();

  /**
   * Returns when the launcher is gone and its output is in the spool.
   *
   * @return the ending, corrected by what the batch system knows
   */
  Report.Ending finish(Report.Ending ending) throws IOException, InterruptedException;
}
