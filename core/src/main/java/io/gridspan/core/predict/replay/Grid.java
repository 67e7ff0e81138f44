package io.gridspan.core.predict.replay;

import io.gridspan.core.Texts;
import io.gridspan.core.job.Sites;
import io.gridspan.core.probe.Fit;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.core.probe.ProbedPath;
import io.gridspan.core.probe.ProbedSite;
import java.util.List;
import java.util.Optional;

/** What a message costs between any two sites of a job, by a probe. */
public final class Grid {
  private static final Fit FREE = new Fit(0, 0, 0, 0, 0);

  /** Beyond any network, and small enough that no sum overflows. */
  private static final double MAX_SECONDS = 3600;

  private final Fit[][] fits;

  /** Refuses a probe that lacks one of the links. */
  public Grid(ProbeResult probe, Sites sites) {
    probe
        .failedHop()
        .ifPresent(
            hop -> {
              throw new IllegalArgumentException(
                  "the probe failed at '%s' of site %s, so it has no measurements"
                      .formatted(hop.name(), hop.site()));
            });
    List<String> probed = probe.sites().stream().map(ProbedSite::name).toList();
    // A site that was probed with one rank has no figures of its own.
    Fit anyInside =
        probe.paths().stream()
            .filter(path -> !path.crossesSites())
            .map(Grid::checked)
            .findFirst()
            .orElse(FREE);
    fits = new Fit[sites.count()][sites.count()];
    for (int one = 0; one < sites.count(); one++) {
      String name = sites.name(one);
      Texts.require(
          probed.contains(name),
          "the probe has no site " + name + ", only " + String.join(", ", probed));
      fits[one][one] = probe.path(name, name).map(Grid::checked).orElse(anyInside);
      for (int other = 0; other < one; other++) {
        Optional<ProbedPath> path = probe.path(sites.name(other), name);
        Texts.require(
            path.isPresent(),
            "the probe has no link between " + sites.name(other) + " and " + name);
        fits[one][other] = checked(path.get());
        fits[other][one] = fits[one][other];
      }
    }
  }

  private static Fit checked(ProbedPath path) {
    Fit fit = path.fit();
    Texts.require(
        fit.seconds(1) <= MAX_SECONDS && fit.processorSeconds(1) <= MAX_SECONDS,
        "by the probe, a byte from %s to %s takes over an hour".formatted(path.from(), path.to()));
    return fit;
  }

  /** Inside a site if both are the same. */
  public Fit fit(int one, int other) {
    return fits[one][other];
  }
}
