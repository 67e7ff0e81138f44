package io.gridspan.portal.analysis;

import io.gridspan.portal.common.Csv;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/traces")
@Tag(name = "Views")
class ComparisonApi {
  private final Overviews overviews;

  ComparisonApi(Overviews overviews) {
    this.overviews = overviews;
  }

  @GetMapping("/comparison")
  @Operation(summary = "The totals of several traces, and the metadata in which they differ")
  List<Comparison.Figure> compare(
      @AuthenticationPrincipal Caller caller, @RequestParam List<Long> id) {
    return overviews.compare(caller, id).figures();
  }

  @GetMapping("/comparison.csv")
  @Operation(summary = "The totals of several traces as CSV")
  void compareCsv(
      @AuthenticationPrincipal Caller caller,
      @RequestParam List<Long> id,
      HttpServletResponse response)
      throws IOException {
    Comparison comparison = overviews.compare(caller, id);
    try (Csv csv = Csv.attach(response, "comparison.csv")) {
      comparison.write(csv);
    }
  }

  @GetMapping("/comparison/regions")
  @Operation(
      summary =
          "One measure of each region in several traces, sorted by name or by a trace's place")
  ComparedRegions compareRegions(
      @AuthenticationPrincipal Caller caller,
      @RequestParam List<Long> id,
      @RequestParam(defaultValue = "exclusive") String measure,
      @ParameterObject Listing listing) {
    Comparison comparison = overviews.compare(caller, id);
    return ComparedRegions.of(comparison, Measure.named(measure))
        .page(listing, comparison.traces().size());
  }

  @GetMapping("/comparison/regions.csv")
  @Operation(summary = "One measure of each region in several traces as CSV")
  void compareRegionsCsv(
      @AuthenticationPrincipal Caller caller,
      @RequestParam List<Long> id,
      @RequestParam(defaultValue = "exclusive") String measure,
      HttpServletResponse response)
      throws IOException {
    Comparison comparison = overviews.compare(caller, id);
    ComparedRegions regions = ComparedRegions.of(comparison, Measure.named(measure));
    try (Csv csv = Csv.attach(response, "comparison-" + regions.measure().column() + ".csv")) {
      comparison.writeHeadings("region", csv);
      regions.write(csv);
    }
  }
}
