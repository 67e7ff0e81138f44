package io.gridspan.portal.analysis;

import io.gridspan.core.api.Page;
import io.gridspan.core.trace.index.MachineEvent;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Csv;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.TraceContents;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1/traces")
@Tag(name = "Machine-wide events")
class EventApi {
  private static final String DEFAULT_K = "" + MachineEvent.DEFAULT_K;

  private final TraceContents contents;
  private final Notes notes;
  private final NoteSearch search;

  EventApi(TraceContents contents, Notes notes, NoteSearch search) {
    this.contents = contents;
    this.notes = notes;
    this.search = search;
  }

  @GetMapping("/{trace}/events")
  @Operation(summary = "A region's machine-wide events by the K×N rule, all or those in a window")
  EventPage events(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestParam int region,
      @RequestParam(defaultValue = DEFAULT_K) int k,
      @ParameterObject EventPage.EventRange range) {
    return EventPage.of(contents.index(caller, trace), region, k, range);
  }

  @GetMapping("/{trace}/events.csv")
  @Operation(summary = "All of a region's machine-wide events as CSV")
  void eventsCsv(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestParam int region,
      @RequestParam(defaultValue = DEFAULT_K) int k,
      HttpServletResponse response)
      throws IOException {
    TraceIndex index = contents.index(caller, trace);
    Iterator<MachineEvent> events = index.machineEvents(region, k);
    try (Csv csv = Csv.attach(response, "trace-" + trace + "-events.csv")) {
      CsvTables.events(RegionView.of(index, region).name(), k, events, csv);
    }
  }

  @GetMapping("/{trace}/notes")
  @Operation(summary = "The notes on a trace's machine-wide events")
  List<NoteView> notes(@AuthenticationPrincipal Caller caller, @PathVariable long trace) {
    return notes.list(caller, trace);
  }

  @GetMapping("/{trace}/notes.csv")
  @Operation(summary = "The notes on a trace's machine-wide events as CSV")
  void notesCsv(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      HttpServletResponse response)
      throws IOException {
    List<NoteView> all = notes.list(caller, trace);
    try (Csv csv = Csv.attach(response, "trace-" + trace + "-notes.csv")) {
      NoteView.writeHeadings(csv);
      NoteView.write(all, csv);
    }
  }

  @PostMapping("/{trace}/notes")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Give a machine-wide event a description, keywords and source references")
  NoteView addNote(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @RequestBody Notes.NoteRequest request) {
    caller.requireComputing();
    return notes.add(
        caller, trace, Notes.about(contents.index(caller, trace), request.event()), request);
  }

  @PutMapping("/{trace}/notes/{note}")
  @Operation(summary = "Replace a note's description, keywords and source references")
  NoteView changeNote(
      @AuthenticationPrincipal Caller caller,
      @PathVariable long trace,
      @PathVariable long note,
      @RequestBody Notes.NoteRequest request) {
    return notes.change(caller, trace, note, request);
  }

  @DeleteMapping("/{trace}/notes/{note}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a note")
  void deleteNote(
      @AuthenticationPrincipal Caller caller, @PathVariable long trace, @PathVariable long note) {
    notes.delete(caller, trace, note);
  }

  @GetMapping("/events")
  @Operation(summary = "Search the notes on your own and on public traces by words, newest first")
  Page<NoteView> findNotes(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable String q,
      @ParameterObject Paging paging) {
    return search.find(caller, q, paging);
  }

  @GetMapping("/events.csv")
  @Operation(summary = "All the notes that a search finds, as CSV")
  void findNotesCsv(
      @AuthenticationPrincipal Caller caller,
      @RequestParam(required = false) @Nullable String q,
      HttpServletResponse response)
      throws IOException {
    Page<NoteView> page = search.find(caller, q, new Paging(null, Paging.MAX_LIMIT));
    try (Csv csv = Csv.attach(response, "events.csv")) {
      NoteView.writeHeadings(csv);
      NoteView.write(page.items(), csv);
      while (page.next() != null) {
        page = search.find(caller, q, new Paging(page.next(), Paging.MAX_LIMIT));
        NoteView.write(page.items(), csv);
      }
    }
  }
}
