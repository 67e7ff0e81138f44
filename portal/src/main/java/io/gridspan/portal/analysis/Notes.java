package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.index.MachineEvent;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.StoredFile;
import io.gridspan.portal.traces.TraceService;
import io.gridspan.portal.traces.TraceSources;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** A trace's notes. Whoever sees the trace sees them, and unless a guest may add their own. */
@Service
@Transactional
class Notes {
  private static final int MAX_PER_TRACE = 1000;

  /** So that strangers leave the owner room. */
  private static final int MAX_PER_STRANGER = 100;

  private static final int MAX_DESCRIPTION_CHARS = 4000;
  private static final int MAX_KEYWORDS = 32;
  private static final int MAX_KEYWORD_CHARS = 100;
  private static final int MAX_SOURCES = 16;
  private static final int MAX_SOURCE_CHARS = 1000;

  private final EntityManager db;
  private final TraceService traces;
  private final TraceSources sources;
  private final NoteSearch search;

  Notes(EntityManager db, TraceService traces, TraceSources sources, NoteSearch search) {
    this.db = db;
    this.traces = traces;
    this.sources = sources;
    this.search = search;
  }

  /**
   * @param event only for a new note
   * @param sources links, or attached sources as FILE or FILE:LINE
   */
  record NoteRequest(
      @Nullable EventKey event,
      @Nullable String description,
      @Nullable List<String> keywords,
      @Nullable List<String> sources) {}

  /** The start of a note. It may read all of a region's calls, so it belongs in no transaction. */
  static EventNote about(TraceIndex index, @Nullable EventKey key) {
    if (key == null) {
      throw Refusal.invalid("a note needs the event that it is about");
    }
    MachineEvent event = key.findIn(index);
    EventNote note = new EventNote();
    note.region = event.region();
    // PostgreSQL keeps no zero byte in a text.
    note.regionName = RegionView.of(index, event.region()).name().replace('\0', ' ');
    note.k = key.kOrDefault();
    note.number = event.number();
    note.fromSeconds = event.from();
    note.toSeconds = event.to();
    return note;
  }

  /** In the order of their events. */
  List<NoteView> list(Caller caller, long traceId) {
    TraceView trace = traces.get(caller, traceId);
    return all(traceId).stream().map(note -> view(caller, trace, note)).toList();
  }

  /** A repeated call gives the same note. */
  NoteView add(Caller caller, long traceId, EventNote note, NoteRequest request) {
    caller.requireComputing();
    TraceView trace = lock(caller, traceId);
    note.traceId = traceId;
    note.authorId = caller.id();
    note.author = caller.name();
    fill(caller, note, request);
    List<EventNote> others = all(traceId);
    EventNote same = others.stream().filter(note::repeats).findAny().orElse(null);
    if (same != null) {
      return view(caller, trace, same);
    }
    long own = others.stream().filter(other -> other.authorId == caller.id()).count();
    if (others.size() >= MAX_PER_TRACE || (own >= MAX_PER_STRANGER && !manages(caller, trace))) {
      throw Refusal.conflict(
          "a trace may have %d notes, and %d by each user but its owner; delete one first"
              .formatted(MAX_PER_TRACE, MAX_PER_STRANGER));
    }
    db.persist(note);
    index(note);
    return view(caller, trace, note);
  }

  NoteView change(Caller caller, long traceId, long id, NoteRequest request) {
    TraceView trace = lock(caller, traceId);
    EventNote note = changeable(caller, trace, id);
    Texts.require(request.event() == null, "a note stays with its event");
    fill(caller, note, request);
    index(note);
    return view(caller, trace, note);
  }

  void delete(Caller caller, long traceId, long id) {
    db.remove(changeable(caller, lock(caller, traceId), id));
    indexTrace(traceId);
  }

  private void fill(Caller caller, EventNote note, NoteRequest request) {
    List<StoredFile> attached = sources.list(caller, note.traceId);
    List<String> before = note.sources;
    note.description =
        Texts.lines(request.description(), "the description", MAX_DESCRIPTION_CHARS).strip();
    note.keywords =
        entries(request.keywords(), "keyword", MAX_KEYWORDS, MAX_KEYWORD_CHARS).toList();
    // One whose file has been removed since does not stand in the way of a change.
    note.sources =
        entries(request.sources(), "source reference", MAX_SOURCES, MAX_SOURCE_CHARS)
            .map(
                given -> before.contains(given) ? given : SourceReferences.resolve(given, attached))
            .distinct()
            .toList();
    Texts.require(
        !note.description.isEmpty() || !note.keywords.isEmpty() || !note.sources.isEmpty(),
        "a note needs a description, a keyword or a source reference");
  }

  private static Stream<String> entries(
      @Nullable List<String> given, String what, int most, int maxChars) {
    return Texts.list(given, "the list of " + what + "s", most).stream()
        .map(entry -> Texts.line(entry, "a " + what, maxChars))
        .filter(entry -> !entry.isEmpty())
        .distinct();
  }

  private void index(EventNote note) {
    db.flush();
    search.index(note);
    indexTrace(note.traceId);
  }

  private void indexTrace(long trace) {
    traces.setNotes(trace, all(trace).stream().flatMap(note -> note.texts().stream()).toList());
  }

  private TraceView lock(Caller caller, long trace) {
    TraceView seen = traces.get(caller, trace);
    traces.lock(trace);
    return seen;
  }

  private EventNote changeable(Caller caller, TraceView trace, long id) {
    EventNote note = db.find(EventNote.class, id);
    if (note == null || note.traceId != trace.id()) {
      throw Refusal.missing("note " + id + " on trace " + trace.id());
    }
    if (!view(caller, trace, note).mayChange()) {
      throw Refusal.forbidden("only its author and the trace's owner may change a note");
    }
    return note;
  }

  private List<EventNote> all(long trace) {
    return db.createQuery(
            "from EventNote where traceId = :trace order by fromSeconds, id", EventNote.class)
        .setParameter("trace", trace)
        .getResultList();
  }

  private static NoteView view(Caller caller, TraceView trace, EventNote note) {
    return NoteView.of(note, trace.name(), note.authorId == caller.id() || manages(caller, trace));
  }

  private static boolean manages(Caller caller, TraceView trace) {
    return caller.isAdmin() || trace.owner().equals(caller.name());
  }
}
