package io.gridspan.core.probe;

import io.gridspan.core.Texts;

/**
 * How long a site takes to start ranks that compute nothing.
 *
 * @param launchSeconds from the start of its launcher until its last rank has entered main; 0 if
 *     the launcher's start is not known
 * @param initSeconds the longest that one of its ranks then spent in MPI_Init
 */
public record Spawn(String site, int ranks, double launchSeconds, double initSeconds) {
  public Spawn {
    site = Texts.line(site, "the site of a spawn", 32);
    Figures.check(launchSeconds, "launchSeconds");
    Figures.check(initSeconds, "initSeconds");
  }
}
