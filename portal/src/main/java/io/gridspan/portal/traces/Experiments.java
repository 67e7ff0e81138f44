package io.gridspan.portal.traces;

import io.gridspan.core.Texts;
import io.gridspan.core.api.Page;
import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Experiments, real and virtual. None shows a trace to somebody who could not see it anyway. */
@Service
@Transactional
public class Experiments {
  private static final String SEEN =
      """
      (e.ownerId = :me or e.visibility = PUBLIC
        or exists (from TraceRow t where t.experimentId = e.id and t.visibility = PUBLIC))""";

  private final EntityManager db;
  private final TraceRows rows;
  private final Cataloguer cataloguer;

  Experiments(EntityManager db, TraceRows rows, Cataloguer cataloguer) {
    this.db = db;
    this.rows = rows;
    this.cataloguer = cataloguer;
  }

  /**
   * An experiment as one user sees it.
   *
   * @param traces how many of them are the caller's or public
   */
  @Schema(name = "Experiment")
  public record View(
      long id,
      String name,
      String description,
      String owner,
      boolean virtual,
      Visibility visibility,
      Instant created,
      long traces,
      boolean changeable) {}

  /** What is absent stays as it is. Whether it is virtual counts only for a new one. */
  @Schema(name = "ExperimentChange")
  public record Change(
      @Nullable String name,
      @Nullable String description,
      @Nullable Visibility visibility,
      boolean virtual) {}

  /** The newest first. */
  public Page<View> list(Caller caller, boolean onlyOwn, Paging paging) {
    TypedQuery<Experiment> query =
        db.createQuery(
                "from Experiment e where e.id < :cursor and "
                    + (onlyOwn ? "e.ownerId = :me" : SEEN)
                    + " order by e.id desc",
                Experiment.class)
            .setParameter("me", caller.id());
    return Paging.map(paging.descending(query, found -> found.id), found -> view(caller, found));
  }

  public List<String> ownNames(Caller caller, boolean virtual) {
    return db.createQuery(
            "select name from Experiment where ownerId = :me and isVirtual = :kind order by id desc",
            String.class)
        .setParameter("me", caller.id())
        .setParameter("kind", virtual)
        .setMaxResults(Paging.MAX_LIMIT)
        .getResultList();
  }

  public View get(Caller caller, long id) {
    return view(caller, visible(caller, id));
  }

  /** The virtual ones that hold a trace. */
  public List<View> holding(Caller caller, long trace) {
    return db
        .createQuery(
            "select e from Experiment e join Member m on m.key.experimentId = e.id"
                + (" where m.key.traceId = :trace and " + SEEN + " order by e.foldedName"),
            Experiment.class)
        .setParameter("trace", trace)
        .setParameter("me", caller.id())
        .setMaxResults(100)
        .getResultList()
        .stream()
        .map(found -> view(caller, found))
        .toList();
  }

  /** The ids of all its traces, also of those that the caller must not be shown. */
  public List<Long> members(Caller caller, long id) {
    String query =
        visible(caller, id).isVirtual
            ? "select key.traceId from Member where key.experimentId = :id"
            : "select id from TraceRow where experimentId = :id";
    return db.createQuery(query, Long.class).setParameter("id", id).getResultList();
  }

  public View add(Caller caller, Change change) {
    caller.requireComputing();
    rows.lockOwner(caller.id());
    String name = name(change.name());
    requireFree(caller.id(), change.virtual(), name, 0);
    Experiment experiment = cataloguer.experiment(caller.id(), change.virtual(), name);
    experiment.owner = caller.name();
    return apply(caller, experiment, change);
  }

  public View change(Caller caller, long id, Change change) {
    Experiment experiment = lockChangeable(caller, id);
    if (change.name() != null && !name(change.name()).equals(experiment.name)) {
      String name = name(change.name());
      requireFree(experiment.ownerId, experiment.isVirtual, name, id);
      experiment.rename(name);
      relabel(id, name);
    }
    return apply(caller, experiment, change);
  }

  /** Its traces stay. */
  public void delete(Caller caller, long id) {
    Experiment experiment = lockChangeable(caller, id);
    relabel(id, "");
    db.flush();
    db.remove(experiment);
  }

  /** Adds traces to the caller's virtual experiment of this name, which is made if need be. */
  public long gather(Caller caller, String name, List<Long> traces) {
    caller.requireComputing();
    rows.lockOwner(caller.id());
    long id = cataloguer.experiment(caller.id(), true, name(name)).id;
    include(caller, id, traces);
    return id;
  }

  /** A real experiment takes only its owner's traces, from whichever other they were in. */
  public void include(Caller caller, long id, List<Long> traces) {
    Experiment experiment = lockChangeable(caller, id);
    for (long traceId : Texts.list(traces, "the selection", TraceService.MAX_SELECTED)) {
      TraceRow trace = rows.visible(caller, traceId);
      Member.Key key = new Member.Key(id, traceId);
      if (!experiment.isVirtual) {
        Texts.require(
            trace.ownerId == experiment.ownerId,
            "trace " + traceId + " is another user's, so only a virtual experiment can hold it");
        setExperiment(trace, experiment.name);
      } else if (db.find(Member.class, key) == null) {
        db.persist(new Member(key));
      }
    }
  }

  public void exclude(Caller caller, long id, List<Long> traces) {
    lockChangeable(caller, id);
    for (long traceId : Texts.list(traces, "the selection", TraceService.MAX_SELECTED)) {
      Optional.ofNullable(db.find(Member.class, new Member.Key(id, traceId))).ifPresent(db::remove);
      TraceRow trace = db.find(TraceRow.class, traceId);
      if (trace != null && Objects.equals(trace.experimentId, id)) {
        setExperiment(trace, "");
      }
    }
  }

  private View apply(Caller caller, Experiment experiment, Change change) {
    if (change.description() != null) {
      experiment.description =
          Texts.lines(change.description(), "the description", Metadata.MAX_DESCRIPTION_CHARS)
              .strip();
    }
    experiment.visibility = Objects.requireNonNullElse(change.visibility(), experiment.visibility);
    return view(caller, experiment);
  }

  private void relabel(long experiment, String name) {
    List<TraceRow> traces =
        db.createQuery("from TraceRow where experimentId = :id", TraceRow.class)
            .setParameter("id", experiment)
            .getResultList();
    for (TraceRow trace : traces) {
      trace.experiment = name;
      trace.experimentId = name.isEmpty() ? null : experiment;
      cataloguer.publish(trace);
    }
  }

  private void setExperiment(TraceRow trace, String name) {
    cataloguer.describe(trace, Metadata.of(trace.metadata()).with(Field.EXPERIMENT, name));
  }

  private void requireFree(long owner, boolean virtual, String name, long self) {
    if (cataloguer.findExperiment(owner, virtual, name).filter(e -> e.id != self).isPresent()) {
      throw Refusal.conflict("there is an experiment named '" + name + "' already");
    }
  }

  private static String name(@Nullable String text) {
    String name =
        Metadata.NONE.with(Field.EXPERIMENT, Objects.toString(text, "")).get(Field.EXPERIMENT);
    Texts.require(!name.isEmpty(), "an experiment needs a name");
    return name;
  }

  private View view(Caller caller, Experiment experiment) {
    String within =
        experiment.isVirtual
            ? "t.id in (select key.traceId from Member where key.experimentId = :id)"
            : "t.experimentId = :id";
    long traces =
        db.createQuery(
                "select count(*) from TraceRow t where (t.ownerId = :me or t.visibility = PUBLIC) and "
                    + within,
                Long.class)
            .setParameter("me", caller.id())
            .setParameter("id", experiment.id)
            .getSingleResult();
    return new View(
        experiment.id,
        experiment.name,
        experiment.description,
        experiment.owner,
        experiment.isVirtual,
        experiment.visibility,
        experiment.created,
        traces,
        experiment.ownerId == caller.id() || caller.isAdmin());
  }

  private Experiment visible(Caller caller, long id) {
    Experiment found =
        caller.isAdmin()
            ? db.find(Experiment.class, id)
            : db.createQuery("from Experiment e where e.id = :id and " + SEEN, Experiment.class)
                .setParameter("id", id)
                .setParameter("me", caller.id())
                .getSingleResultOrNull();
    if (found == null) {
      throw Refusal.missing("experiment " + id + " that you may see");
    }
    return found;
  }

  private Experiment lockChangeable(Caller caller, long id) {
    Experiment experiment = visible(caller, id);
    if (experiment.ownerId != caller.id() && !caller.isAdmin()) {
      throw Refusal.forbidden("only its owner may change experiment " + id);
    }
    rows.lockOwner(experiment.ownerId);
    db.refresh(experiment);
    return experiment;
  }
}
