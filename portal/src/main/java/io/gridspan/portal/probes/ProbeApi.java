package io.gridspan.portal.probes;

import io.gridspan.core.api.Page;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.net.URI;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/probes")
@Tag(name = "Probes")
class ProbeApi {
  private final Probes probes;
  private final NewProbes newProbes;

  ProbeApi(Probes probes, NewProbes newProbes) {
    this.probes = probes;
    this.newProbes = newProbes;
  }

  @GetMapping
  @Operation(summary = "Your probes, the newest first")
  Page<Probes.ProbeLine> probes(
      @AuthenticationPrincipal Caller caller, @ParameterObject Paging paging) {
    return probes.list(caller, paging);
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(
      summary = "Probe sites, in a job with the same id, through which to cancel or delete it")
  ResponseEntity<Probes.ProbeView> startProbe(
      @AuthenticationPrincipal Caller caller, @RequestBody ProbeRequest request) {
    long id = newProbes.start(caller, request);
    return ResponseEntity.created(URI.create("/api/v1/probes/" + id)).body(probes.get(caller, id));
  }

  @GetMapping("/{probe}")
  @Operation(summary = "One probe, with its result once it has ended")
  Probes.ProbeView probe(@AuthenticationPrincipal Caller caller, @PathVariable long probe) {
    return probes.get(caller, probe);
  }

  @GetMapping("/{probe}/result")
  @Operation(summary = "A probe's measurements, as 'gridspan probe --out' writes them")
  ProbeResult probeResult(@AuthenticationPrincipal Caller caller, @PathVariable long probe) {
    return probes.result(caller, probe);
  }

  @GetMapping("/history")
  @Operation(summary = "What your probes have found between two sites, the newest first")
  Page<Probes.PathSample> probeHistory(
      @AuthenticationPrincipal Caller caller,
      @RequestParam String from,
      @RequestParam String to,
      @ParameterObject Paging paging) {
    return probes.history(caller, from, to, paging);
  }
}
