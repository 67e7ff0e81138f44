package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.index.Profile;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Csv;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One measure of the regions of several traces. Regions of the same name are the same.
 *
 * @param most the largest value of all
 * @param total how many regions pass the filter
 */
record ComparedRegions(Measure measure, double most, int total, List<ComparedRegion> items) {
  /**
   * @param values one for each trace; null where it has no call of the region
   */
  record ComparedRegion(String name, boolean mpi, List<@Nullable Double> values) {}

  static ComparedRegions of(Comparison comparison, Measure measure) {
    int traces = comparison.traces().size();
    Map<String, ComparedRegion> regions = new LinkedHashMap<>();
    double most = 0;
    for (int place = 0; place < traces; place++) {
      TraceIndex index = comparison.traces().get(place).index();
      double allSeconds = Measure.allSeconds(index.profile());
      for (Profile.Row row : index.profile().rows()) {
        boolean mpi = index.definitions().regions().get(row.region()).isMpi();
        double value = measure.of(row, allSeconds);
        most = Math.max(most, value);
        regions
            .computeIfAbsent(
                row.name(),
                name -> new ComparedRegion(name, mpi, Arrays.asList(new Double[traces])))
            .values()
            .set(place, value);
      }
    }
    return new ComparedRegions(measure, most, regions.size(), List.copyOf(regions.values()));
  }

  /** It is sorted by "name", or by a trace's place among those compared. */
  ComparedRegions page(Listing listing, int traces) {
    List<ComparedRegion> rows = items.stream().filter(row -> listing.admits(row.name())).toList();
    return new ComparedRegions(
        measure,
        most,
        rows.size(),
        listing.page(rows, order(listing.sortOr("0"), traces)).stream()
            .map(row -> new ComparedRegion(RegionView.shorten(row.name()), row.mpi(), row.values()))
            .toList());
  }

  void write(Csv csv) throws IOException {
    for (ComparedRegion region : items) {
      List<@Nullable Object> cells = new ArrayList<>(region.values());
      cells.add(0, region.name());
      csv.row(cells);
    }
  }

  private static Comparator<ComparedRegion> order(String sort, int traces) {
    if (sort.equals("name")) {
      return Comparator.comparing(ComparedRegion::name, String.CASE_INSENSITIVE_ORDER);
    }
    Texts.require(
        sort.matches("[0-9]{1,9}") && Integer.parseInt(sort) < traces,
        "sort by name, or by a trace's place from 0 to %d, not by '%s'"
            .formatted(traces - 1, sort));
    int place = Integer.parseInt(sort);
    return Comparator.comparingDouble(
        row -> Objects.requireNonNullElse(row.values().get(place), -1.0));
  }
}
