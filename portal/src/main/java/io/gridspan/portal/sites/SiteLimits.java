package io.gridspan.portal.sites;

import io.gridspan.core.Texts;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.Site;

/**
 * What a site's queue lets through. Zero stands for the default.
 *
 * @param jobs at a time, those in Slurm's queue included; 8 by default
 * @param jobsPerUser at a time; 4 by default
 * @param ranks in one job; by default any number with Slurm, and else 64 or 4 per core
 * @param seconds the longest time limit; by default none is needed
 */
public record SiteLimits(int jobs, int jobsPerUser, int ranks, int seconds) {
  static final SiteLimits DEFAULT = new SiteLimits(0, 0, 0, 0);

  public SiteLimits {
    jobs = Texts.number(jobs == 0 ? 8 : jobs, "the number of jobs", 1, 1000);
    jobsPerUser = Texts.number(jobsPerUser == 0 ? 4 : jobsPerUser, "the jobs per user", 1, 1000);
    Texts.number(ranks, "the number of ranks", 0, Site.MAX_RANKS);
    Texts.number(seconds, "the longest time limit in seconds", 0, JobRequest.MAX_SECONDS);
  }
}
