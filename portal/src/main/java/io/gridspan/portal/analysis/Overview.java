package io.gridspan.portal.analysis;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.index.Profile;
import io.gridspan.core.trace.index.Summary;
import io.gridspan.core.trace.index.TraceIndex;
import java.util.Comparator;
import java.util.List;

/** A trace that is ready, with what its page needs before the scripts ask for the views. */
public record Overview(TraceView trace, TraceIndex index) {
  private static final int MAIN_REGIONS = 200;

  public Summary summary() {
    return index.summary();
  }

  /** Those with the most exclusive time, in that order. */
  public List<RegionView> mainRegions() {
    return index.profile().rows().stream()
        .sorted(Comparator.comparingDouble(Profile.Row::exclusiveSeconds).reversed())
        .limit(MAIN_REGIONS)
        .map(row -> RegionView.of(index, row.region()))
        .toList();
  }

  /** The largest value of a {@link Measure} that any region has. */
  public double most(String measure) {
    Measure wanted = Measure.named(measure);
    double allSeconds = Measure.allSeconds(index.profile());
    return index.profile().rows().stream()
        .mapToDouble(row -> wanted.of(row, allSeconds))
        .max()
        .orElse(0);
  }
}
