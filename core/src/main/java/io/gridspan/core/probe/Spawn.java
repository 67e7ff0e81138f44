package io.gridspan.core.probe;

import io.gridspan.core.Texts;

/**
 * How long a site takes to start ranks that compute nothing.
 *
 * @param launchSeconds the whole run of its launcher; 0 if that was not timed
 * @param initSeconds the longest that one of its ranks spent in MPI_Init
 */
public record Spawn(String site, int ranks, double launchSeconds, double initSeconds) {
  public Spawn {
    site = Texts.line(site, "the site of a spawn", 32);
    Figures.check(launchSeconds, "launchSeconds");
    Figures.check(initSeconds, "initSeconds");
  }
}
