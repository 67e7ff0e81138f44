package io.gridspan.portal.pages;

import io.gridspan.core.api.TraceState;
import io.gridspan.portal.analysis.NoteSearch;
import io.gridspan.portal.analysis.Overviews;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.probes.Probes;
import io.gridspan.portal.traces.TraceDetails;
import io.gridspan.portal.traces.TraceService;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;

/** A trace's views, the comparison of several, and the search for machine-wide events. */
@Controller
@RequestMapping("/traces")
class AnalysisPages {
  private static final int NOTES_PER_PAGE = 25;
  private static final int PROBES_OFFERED = 25;

  private final TraceService traces;
  private final Overviews overviews;
  private final NoteSearch notes;
  private final Probes probes;

  AnalysisPages(TraceService traces, Overviews overviews, NoteSearch notes, Probes probes) {
    this.traces = traces;
    this.overviews = overviews;
    this.notes = notes;
    this.probes = probes;
  }

  @GetMapping("/{id:[0-9]+}")
  String trace(@AuthenticationPrincipal Caller caller, @PathVariable long id, Model model) {
    TraceDetails details = traces.details(caller, id);
    if (details.trace().state() == TraceState.READY) {
      try {
        model.addAttribute("v", overviews.of(caller, id));
        model.addAttribute(
            "probes", probes.measured(caller, new Paging(null, PROBES_OFFERED)).items());
      } catch (Refusal refusal) {
        if (refusal.status() != HttpStatus.CONFLICT) {
          throw refusal;
        }
        // Its index was lost, and is being made again.
        details = traces.details(caller, id);
      }
    }
    model.addAttribute("d", details);
    return "trace";
  }

  @GetMapping("/comparison")
  String compare(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable List<Long> id,
      Model model) {
    model.addAttribute("comparison", overviews.compare(caller, id));
    return "compare";
  }

  @GetMapping("/events")
  String events(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(defaultValue = "") String q,
      @RequestParam(required = false) @Nullable Long cursor,
      Model model) {
    model.addAttribute("found", notes.find(caller, q, new Paging(cursor, NOTES_PER_PAGE)));
    model.addAttribute("q", q);
    model.addAttribute("cursor", cursor);
    return "events";
  }
}
