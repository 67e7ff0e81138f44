package io.gridspan.portal.traces;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Layer;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.portal.common.Changes;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.words.WordIndex;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.context.request.async.DeferredResult;

/** Shows, changes and deletes one trace, for those who may. */
@Service
public class TraceService {
  /** The traces that one request may name. */
  public static final int MAX_SELECTED = 1000;

  private static final int MAX_WAIT_SECONDS = 30;

  private final EntityManager db;
  private final TraceRows rows;
  private final TraceStorage storage;
  private final Cataloguer cataloguer;
  private final Descriptions descriptions;
  private final Experiments experiments;
  private final Segments segments;
  private final TraceChanges traceChanges;
  private final Changes changes;
  private final WordIndex words;

  TraceService(
      EntityManager db,
      TraceRows rows,
      TraceStorage storage,
      Cataloguer cataloguer,
      Descriptions descriptions,
      Experiments experiments,
      Segments segments,
      TraceChanges traceChanges,
      Changes changes,
      WordIndex words) {
    this.db = db;
    this.rows = rows;
    this.storage = storage;
    this.cataloguer = cataloguer;
    this.descriptions = descriptions;
    this.experiments = experiments;
    this.segments = segments;
    this.traceChanges = traceChanges;
    this.changes = changes;
    this.words = words;
  }

  /**
   * What is absent stays as it is.
   *
   * @param metadata the keys to set; an empty value removes one
   */
  public record TraceChange(
      @Nullable Map<String, String> metadata, @Nullable Visibility visibility) {}

  /** A trace that the caller may see; any other is refused with 404. */
  public TraceView get(Caller caller, long id) {
    return rows.visible(caller, id).view();
  }

  /** As {@link #get}, and refused with 409 and the cause unless it is READY. */
  public TraceView ready(Caller caller, long id) {
    return rows.ready(caller, id).view();
  }

  /** As {@link #get}, and refused with 403 unless the caller owns it or is an administrator. */
  public TraceView changeable(Caller caller, long id) {
    return rows.changeable(caller, id).view();
  }

  /** Answers once the trace is READY or FAILED, or at some time within these seconds. */
  public DeferredResult<TraceView> await(Caller caller, long id, int seconds) {
    return changes.await(
        TraceChanges.topic(id),
        Duration.ofSeconds(Texts.number(seconds, "wait", 0, MAX_WAIT_SECONDS)),
        () -> get(caller, id),
        trace -> trace.state().isFinal());
  }

  @Transactional(readOnly = true)
  public TraceDetails details(Caller caller, long id) {
    TraceRow trace = rows.visible(caller, id);
    TraceRow parent = trace.parentId == null ? null : db.find(TraceRow.class, trace.parentId);
    return new TraceDetails(
        trace.view(),
        storage.sources(id),
        experiments.holding(caller, id),
        segments.of(caller, id),
        parent != null && parent.isSeenBy(caller) ? parent.view() : null,
        trace.isManagedBy(caller));
  }

  /** A layer that gets another name has its gaps filled from a saved description of that name. */
  @Transactional
  public TraceView change(Caller caller, long id, TraceChange change) {
    TraceRow trace = rows.lockChangeable(caller, id);
    Map<String, String> values = trace.metadata();
    Map<String, String> given = Objects.requireNonNullElse(change.metadata(), Map.of());
    Metadata checked = Metadata.of(given);
    given.keySet().forEach(key -> values.remove(Metadata.key(key)));
    values.putAll(checked.asMap());
    Metadata metadata = Metadata.of(values);
    for (Layer layer : List.of(Layer.SYSTEM, Layer.APPLICATION)) {
      Field name = layer.nameField();
      if (!metadata.get(name).equals(trace.metadata().get(name.key()))) {
        metadata = metadata.over(descriptions.fill(trace.ownerId, metadata.only(layer)));
      }
    }
    trace.visibility = Objects.requireNonNullElse(change.visibility(), trace.visibility);
    cataloguer.describe(trace, metadata);
    return trace.view();
  }

  /** Its segments stay, unless they have yet to be cut. */
  @Transactional
  public void delete(Caller caller, long id) {
    TraceRow trace = rows.lockChangeable(caller, id);
    storage.removeAll(trace);
    db.remove(trace);
    traceChanges.note(trace);
  }

  /** Puts a trace that has failed into the queue again. */
  @Transactional
  public TraceView retry(Caller caller, long id) {
    TraceRow trace = rows.lockChangeable(caller, id);
    if (trace.state != TraceState.FAILED) {
      throw Refusal.conflict("trace " + id + " has not failed");
    }
    trace.enter(TraceState.QUEUED, "");
    traceChanges.note(trace);
    return trace.view();
  }

  /**
   * Lets a search by words find the trace by these texts, in place of those given before. The
   * caller has checked who may change them, in the same transaction.
   */
  @Transactional(propagation = Propagation.MANDATORY)
  public void setNotes(long id, Collection<String> texts) {
    words.setNotes(id, texts);
  }

  /** Takes the trace's lock until the caller's transaction ends, as before {@link #setNotes}. */
  @Transactional(propagation = Propagation.MANDATORY)
  public void lock(long id) {
    if (rows.lock(id).isEmpty()) {
      throw Refusal.missing("trace " + id);
    }
  }
}
