package io.gridspan.core.probe;

import io.gridspan.core.Texts;
import io.gridspan.core.job.Site;
import org.jspecify.annotations.Nullable;

/**
 * One site of a probe.
 *
 * @param host where its first rank ran
 * @param mpi the library's own words for its version
 * @param tcp absent where the kernel does not tell
 */
public record ProbedSite(String name, int ranks, String host, String mpi, @Nullable TcpLimits tcp) {
  public ProbedSite {
    name = Texts.line(name, "a site's name", 32);
    Texts.number(ranks, "the ranks of site " + name, 1, Site.MAX_RANKS);
    host = Texts.line(host, "a site's host", 255);
    mpi = Texts.line(mpi, "a site's MPI", 255);
  }
}
