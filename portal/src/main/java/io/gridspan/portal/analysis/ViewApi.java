package io.gridspan.portal.analysis;

import io.gridspan.core.trace.index.SizeClass;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Csv;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.TraceContents;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/traces/{trace}")
@Tag(name = "Views")
class ViewApi {
  private final TraceContents contents;

  ViewApi(TraceContents contents) {
    this.contents = contents;
  }

  @GetMapping("/profile")
  @Operation(summary = "Calls, times and imbalance by region, sorted by name or by a measure")
  ProfilePage profile(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @ParameterObject Listing listing) {
    return ProfilePage.of(contents.index(caller, trace), listing);
  }

  @GetMapping("/profile.csv")
  @Operation(summary = "The whole profile as CSV")
  void profileCsv(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      HttpServletResponse response)
      throws IOException {
    TraceIndex index = contents.index(caller, trace);
    try (Csv csv = Csv.attach(response, "trace-" + trace + "-profile.csv")) {
      CsvTables.profile(index, csv);
    }
  }

  @GetMapping("/matrix")
  @Operation(summary = "Who sent how much to whom: the whole matrix, or a square part")
  MatrixPart matrix(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @ParameterObject MatrixPart.Square square) {
    TraceIndex index = contents.index(caller, trace);
    return MatrixPart.of(index.matrix(), index.definitions().timelines(), square);
  }

  @GetMapping("/matrix.csv")
  @Operation(summary = "The matrix's cells that have a message, as CSV")
  void matrixCsv(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      HttpServletResponse response)
      throws IOException {
    TraceIndex index = contents.index(caller, trace);
    try (Csv csv = Csv.attach(response, "trace-" + trace + "-matrix.csv")) {
      CsvTables.matrix(index, csv);
    }
  }

  @GetMapping("/sizes")
  @Operation(summary = "The messages by their length, in powers of two")
  List<SizeClass> sizes(@AuthenticationPrincipal Caller caller, @PathVariable long trace) {
    return contents.index(caller, trace).messageSizes();
  }

  @GetMapping("/sizes.csv")
  @Operation(summary = "The messages by their length, as CSV")
  void sizesCsv(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      HttpServletResponse response)
      throws IOException {
    TraceIndex index = contents.index(caller, trace);
    try (Csv csv = Csv.attach(response, "trace-" + trace + "-sizes.csv")) {
      CsvTables.sizes(index, csv);
    }
  }
}
