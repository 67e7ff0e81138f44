package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.files.Traces;
import io.gridspan.core.trace.index.MachineEvent;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Excerpts;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.Segments;
import io.gridspan.portal.traces.TraceContents;
import io.gridspan.portal.traces.TraceService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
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
@RequestMapping("/api/v1/traces/{trace}")
@Tag(name = "Segments and exports")
class SegmentApi {
  private static final int MAX_RANKS_CHARS = 100_000;
  private static final int NAME_PART_CHARS = 60;

  private final TraceService traces;
  private final TraceContents contents;
  private final Segments segments;
  private final Exports exports;

  SegmentApi(TraceService traces, TraceContents contents, Segments segments, Exports exports) {
    this.traces = traces;
    this.contents = contents;
    this.segments = segments;
    this.exports = exports;
  }

  /**
   * Every field may be absent.
   *
   * @param from seconds from the first event
   * @param event whose times are the window, in place of from and to
   * @param ranks written like 0-3,8
   */
  record SegmentRequest(
      @Nullable BigDecimal from,
      @Nullable BigDecimal to,
      @Nullable EventKey event,
      @Nullable String ranks,
      @Nullable String name) {}

  @GetMapping("/segments")
  @Operation(summary = "The 200 newest segments of a trace that are public or your own")
  List<TraceView> segments(@AuthenticationPrincipal Caller caller, @PathVariable long trace) {
    return segments.of(caller, trace);
  }

  @PostMapping("/segments")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Cut a segment by a window or a machine-wide event, and by ranks")
  TraceView cut(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestBody SegmentRequest request) {
    caller.requireComputing();
    String parent = traces.ready(caller, trace).name();
    String typed = Texts.line(request.ranks(), "the ranks", MAX_RANKS_CHARS);
    Ranks ranks = typed.isEmpty() ? null : Ranks.parse(typed);
    String name = Objects.requireNonNullElse(request.name(), "");
    Selection selection;
    if (request.event() == null) {
      selection =
          new Selection(
              Objects.requireNonNullElse(request.from(), BigDecimal.ZERO), request.to(), ranks);
    } else {
      Texts.require(
          request.from() == null && request.to() == null, "give either times or an event");
      TraceIndex index = contents.index(caller, trace);
      MachineEvent event = request.event().findIn(index);
      selection =
          new Selection(BigDecimal.valueOf(event.from()), BigDecimal.valueOf(event.to()), ranks);
      if (name.isBlank()) {
        String region = RegionView.of(index, event.region()).name();
        name = "%s, event %d of %s".formatted(start(parent), event.number(), start(region));
      }
    }
    return traces.get(caller, segments.add(caller, trace, selection, name));
  }

  @GetMapping("/export")
  @Operation(summary = "The trace converted: to chrome as Chrome JSON, or to otf2 as a zip archive")
  void export(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestParam String to,
      HttpServletResponse response)
      throws IOException {
    traces.ready(caller, trace);
    Texts.require(
        to.matches("(?i)chrome|otf2"),
        "a trace is exported to chrome or otf2, not to '" + to + "'");
    boolean isOtf2 = to.equalsIgnoreCase("otf2");
    exports.export(
        caller,
        trace,
        isOtf2 ? Format.OTF2 : Format.CHROME,
        converted -> {
          response.setContentType(isOtf2 ? "application/zip" : "application/json");
          response.setHeader(
              HttpHeaders.CONTENT_DISPOSITION,
              "attachment; filename=trace-" + trace + (isOtf2 ? "-otf2.zip" : ".json"));
          if (isOtf2) {
            Traces.pack(converted, response.getOutputStream());
          } else {
            response.setContentLengthLong(Files.size(converted));
            Files.copy(converted, response.getOutputStream());
          }
        });
  }

  /** As one line, and short enough for a part of a name. */
  private static String start(String text) {
    return Excerpts.start(Excerpts.oneLine(text), NAME_PART_CHARS);
  }
}
