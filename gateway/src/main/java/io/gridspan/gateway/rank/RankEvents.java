package io.gridspan.gateway.rank;

import io.gridspan.core.job.Outcome;

/** What a site's ranks, taken together, report to their gateway. */
public interface RankEvents {
  /** A rank is in MPI_Init. */
  void onRankEntered();

  /** All of them are. */
  void onRanksReady();

  /** A rank, named here for the user, has exited without calling MPI_Init. */
  void onRankSkipped(String rank);

  /** All have called MPI_Finalize, and their last frames have been routed. */
  default void onRanksFinalized() {}

  /** All have exited, and none in a way that ends the job. */
  void onRanksFinished(Outcome outcome);

  /** Something has happened that ends the job. */
  void onRankFailed(Outcome outcome);
}
