package io.gridspan.portal.analysis;

import io.gridspan.core.trace.index.Profile;
import io.gridspan.core.trace.index.TraceIndex;
import java.util.Comparator;
import java.util.List;

/**
 * Some rows of a trace's profile.
 *
 * @param total how many regions pass the filter
 */
record ProfilePage(int total, List<ProfileLine> items) {
  /** See {@link Profile.Row}. */
  record ProfileLine(
      RegionView region,
      long calls,
      double inclusiveSeconds,
      double exclusiveSeconds,
      double exclusiveShare,
      double longestSeconds,
      double imbalance,
      int slowestRank) {}

  static ProfilePage of(TraceIndex index, Listing listing) {
    double allSeconds = Measure.allSeconds(index.profile());
    List<Profile.Row> rows =
        index.profile().rows().stream().filter(row -> listing.admits(row.name())).toList();
    return new ProfilePage(
        rows.size(),
        listing.page(rows, order(listing.sortOr("exclusive"), allSeconds)).stream()
            .map(
                row ->
                    new ProfileLine(
                        RegionView.of(index, row.region()),
                        row.calls(),
                        row.inclusiveSeconds(),
                        row.exclusiveSeconds(),
                        Measure.SHARE.of(row, allSeconds),
                        row.longestSeconds(),
                        row.imbalance(),
                        row.slowestRank()))
            .toList());
  }

  private static Comparator<Profile.Row> order(String sort, double allSeconds) {
    if (sort.equals("name")) {
      return Comparator.comparing(Profile.Row::name, String.CASE_INSENSITIVE_ORDER);
    }
    Measure measure = Measure.named(sort);
    return Comparator.comparingDouble(row -> measure.of(row, allSeconds));
  }
}
