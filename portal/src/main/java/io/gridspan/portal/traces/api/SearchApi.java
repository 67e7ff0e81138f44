package io.gridspan.portal.traces.api;

import io.gridspan.core.api.TraceView;
import io.gridspan.portal.common.Attachments;
import io.gridspan.portal.common.Csv;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.search.Search;
import io.gridspan.portal.traces.search.Searches;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.util.MultiValueMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "Traces")
class SearchApi {
  private static final String PARAMETERS =
      "q (words), where (KEY:VALUE), region and id may repeat; minRanks, maxRanks, minSeconds,"
          + " maxSeconds, minMpi and maxMpi (percent); in (an experiment's id); all; sort (added,"
          + " name, ranks, seconds, mpi or bytes, falling after a minus); cursor and limit";

  private final Searches searches;
  private final ResultTable table;
  private final TraceArchives archives;

  SearchApi(Searches searches, ResultTable table, TraceArchives archives) {
    this.searches = searches;
    this.table = table;
    this.archives = archives;
  }

  @GetMapping("/traces")
  @Operation(
      summary = "Search the traces, and count the values of each list",
      description = PARAMETERS)
  Searches.Found searchTraces(
      @AuthenticationPrincipal Caller caller,
      @Parameter(hidden = true) @RequestParam MultiValueMap<String, String> parameters) {
    return searches.find(caller, new Search(parameters));
  }

  @GetMapping("/traces.csv")
  @Operation(summary = "All results of a search as a table", description = PARAMETERS)
  void tracesCsv(
      @AuthenticationPrincipal Caller caller,
      @Parameter(hidden = true) @RequestParam MultiValueMap<String, String> parameters,
      HttpServletResponse response)
      throws IOException {
    Search search = new Search(parameters);
    List<Long> ids = searches.ids(caller, search);
    Csv csv = Csv.attach(response, "traces.csv");
    table.write(caller, search, ids, csv);
    // Not after a failure, when half a table would look whole.
    csv.close();
  }

  @GetMapping("/traces.zip")
  @Operation(
      summary = "All results of a search as one archive, with their metadata and sources",
      description = PARAMETERS)
  void tracesZip(
      @AuthenticationPrincipal Caller caller,
      @Parameter(hidden = true) @RequestParam MultiValueMap<String, String> parameters,
      HttpServletResponse response)
      throws IOException {
    Search search = new Search(parameters);
    List<TraceView> traces = archives.choose(caller, search);
    String name = search.experiment() == 0 ? "traces" : "experiment-" + search.experiment();
    archives.write(caller, traces, Attachments.start(response, "application/zip", name + ".zip"));
  }
}
