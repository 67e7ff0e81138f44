package io.gridspan.gateway.site;

import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.link.LinkMessage;
import io.gridspan.gateway.rank.RankEvents;

/** Decides when a site's ranks may start, and when and how the site ends. */
interface Course extends RankEvents {
  /** Fails without waiting for sites that are not linked yet. */
  void abandon(Outcome outcome);

  void onLinkUp(int site);

  void onMessage(int site, LinkMessage message);

  /** The site is -1 if it is none that this job lists. */
  void onSiteLost(int site, String message);

  static Outcome skipped(String rank) {
    return Outcome.failure(
        rank + " exited without calling MPI_Init, where other ranks wait for it");
  }
}
