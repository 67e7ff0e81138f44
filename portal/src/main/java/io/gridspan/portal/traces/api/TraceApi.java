package io.gridspan.portal.traces.api;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceRequest;
import io.gridspan.core.api.TraceView;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.NewTraces;
import io.gridspan.portal.traces.RemoteTraces;
import io.gridspan.portal.traces.StoredFile;
import io.gridspan.portal.traces.TraceService;
import io.gridspan.portal.traces.TraceSources;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

@RestController
@RequestMapping("/api/v1/traces")
@Tag(name = "Traces")
class TraceApi {
  private final NewTraces newTraces;
  private final TraceService traces;
  private final TraceSources sources;
  private final RemoteTraces remotes;

  TraceApi(NewTraces newTraces, TraceService traces, TraceSources sources, RemoteTraces remotes) {
    this.newTraces = newTraces;
    this.traces = traces;
    this.sources = sources;
    this.remotes = remotes;
  }

  record NewSources(List<TraceRequest.File> files) {}

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Add the traces among some uploads, or register one by its URL")
  TraceRequest.Added addTraces(
      @AuthenticationPrincipal Caller caller,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
      @RequestBody TraceRequest request)
      throws IOException {
    return newTraces.add(caller, request, key);
  }

  @GetMapping("/{trace:[0-9]+}")
  @Operation(summary = "One trace; waits up to 30 seconds for its indexing to get further")
  DeferredResult<TraceView> trace(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestParam(name = "wait", defaultValue = "0") int seconds) {
    return traces.await(caller, trace, seconds);
  }

  @PatchMapping("/{trace}")
  @Operation(
      summary = "Change a trace's visibility or keys of its metadata; an empty value removes one")
  TraceView changeTrace(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestBody TraceService.TraceChange change) {
    return traces.change(caller, trace, change);
  }

  @DeleteMapping("/{trace}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a trace; its segments stay")
  void deleteTrace(@AuthenticationPrincipal Caller caller, @PathVariable long trace) {
    traces.delete(caller, trace);
  }

  @PostMapping("/{trace}/retry")
  @Operation(summary = "Index a trace again that has failed")
  TraceView retryTrace(@AuthenticationPrincipal Caller caller, @PathVariable long trace) {
    return traces.retry(caller, trace);
  }

  @PostMapping("/{trace}/check")
  @Operation(summary = "Look whether a remote trace is still there and the same")
  TraceView checkTrace(@AuthenticationPrincipal Caller caller, @PathVariable long trace)
      throws IOException {
    return remotes.check(caller, trace);
  }

  @GetMapping("/{trace}/sources")
  @Operation(summary = "The source code that is attached to a trace")
  List<StoredFile> sources(@AuthenticationPrincipal Caller caller, @PathVariable long trace) {
    return sources.list(caller, trace);
  }

  @PostMapping("/{trace}/sources")
  @Operation(summary = "Attach uploads as source code")
  List<StoredFile> addSources(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestBody NewSources body) {
    return sources.add(caller, trace, Texts.list(body.files(), "files", TraceRequest.MAX_FILES));
  }

  @DeleteMapping("/{trace}/source")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Remove a source file")
  void removeSource(
      @AuthenticationPrincipal Caller caller, @PathVariable long trace, @RequestParam String path) {
    sources.remove(caller, trace, path);
  }
}
