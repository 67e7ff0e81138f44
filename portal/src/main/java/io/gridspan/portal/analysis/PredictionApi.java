package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.api.JobRequest.SiteRequest;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.predict.Prediction;
import io.gridspan.core.predict.Predictor;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.probes.Probes;
import io.gridspan.portal.traces.TraceService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Views")
class PredictionApi {
  private final TraceService traces;
  private final Probes probes;
  private final Predictions predictions;

  PredictionApi(TraceService traces, Probes probes, Predictions predictions) {
    this.traces = traces;
    this.probes = probes;
    this.predictions = predictions;
  }

  /**
   * What to predict.
   *
   * @param probe the id of a stored one
   * @param probeResult in its place, what {@code gridspan probe} wrote
   * @param sites of the probe, each with how many of the trace's ranks it gets
   * @param placement the text of a placement's file; by default the sites' ranks are in order
   */
  record PredictionRequest(
      @Nullable Long probe,
      @Nullable ProbeResult probeResult,
      @Nullable List<SiteRequest> sites,
      @Nullable String placement) {}

  private static Site siteOf(SiteRequest site) {
    return new Site(site.site(), site.ranks());
  }

  @PostMapping("/api/v1/traces/{trace}/prediction")
  @Operation(summary = "How long the recorded job would take across sites, and the best placement")
  Prediction predict(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestBody PredictionRequest request)
      throws IOException {
    caller.requireComputing();
    traces.ready(caller, trace);
    List<SiteRequest> shares = Texts.list(request.sites(), "sites", Sites.MAX_SITES);
    Sites sites = new Sites(shares.stream().map(PredictionApi::siteOf).toList());
    String text = Texts.lines(request.placement(), "the placement", Placement.MAX_FILE_BYTES);
    Placement placement = text.isBlank() ? Placement.inOrder(sites) : Placement.parse(text, sites);
    return predictions.predict(caller, trace, new Predictor(probeOf(caller, request), placement));
  }

  private ProbeResult probeOf(Caller caller, PredictionRequest request) {
    Long id = request.probe();
    ProbeResult sent = request.probeResult();
    if (id != null && sent == null) {
      return probes.result(caller, id);
    }
    if (id == null && sent != null) {
      return sent;
    }
    throw Refusal.invalid("give either probe, the id of a stored one, or probeResult");
  }
}
