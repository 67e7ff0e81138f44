package io.gridspan.portal.traces.api;

import io.gridspan.core.api.Page;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.Experiments;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/experiments")
@Tag(name = "Experiments")
class ExperimentApi {
  private final Experiments experiments;

  ExperimentApi(Experiments experiments) {
    this.experiments = experiments;
  }

  @GetMapping
  @Operation(summary = "The experiments that you see, or with mine=true your own; the newest first")
  Page<Experiments.View> experiments(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(defaultValue = "false") boolean mine,
      @ParameterObject Paging paging) {
    return experiments.list(caller, mine, paging);
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Add an experiment, which may be a virtual one")
  Experiments.View addExperiment(
      @AuthenticationPrincipal Caller caller, @RequestBody Experiments.Change change) {
    return experiments.add(caller, change);
  }

  @GetMapping("/{experiment}")
  @Operation(summary = "One experiment; a search with in=ID has its traces")
  Experiments.View experiment(
      @AuthenticationPrincipal Caller caller, @PathVariable long experiment) {
    return experiments.get(caller, experiment);
  }

  @PatchMapping("/{experiment}")
  @Operation(summary = "Change an experiment's name, description or visibility")
  Experiments.View changeExperiment(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long experiment,
      @RequestBody Experiments.Change change) {
    return experiments.change(caller, experiment, change);
  }

  @DeleteMapping("/{experiment}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete an experiment; its traces stay")
  void deleteExperiment(@AuthenticationPrincipal Caller caller, @PathVariable long experiment) {
    experiments.delete(caller, experiment);
  }

  @PutMapping("/{experiment}/traces/{trace}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Put a trace into an experiment")
  void includeTrace(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long experiment,
      @PathVariable long trace) {
    experiments.include(caller, experiment, List.of(trace));
  }

  @DeleteMapping("/{experiment}/traces/{trace}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Take a trace out of an experiment")
  void excludeTrace(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long experiment,
      @PathVariable long trace) {
    experiments.exclude(caller, experiment, List.of(trace));
  }
}
