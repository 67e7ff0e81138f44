package io.gridspan.portal.traces;

import io.gridspan.core.Texts;
import io.gridspan.core.api.TraceState;
import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.metadata.Field;
import io.gridspan.core.trace.metadata.Metadata;
import io.gridspan.portal.people.Caller;
import jakarta.persistence.EntityManager;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Adds segments: traces of their own, whose files the indexer cuts from their parents'. */
@Service
public class Segments {
  private static final int MAX_LISTED = 200;

  private final EntityManager db;
  private final TraceRows rows;
  private final TraceStorage storage;
  private final Cataloguer cataloguer;

  Segments(EntityManager db, TraceRows rows, TraceStorage storage, Cataloguer cataloguer) {
    this.db = db;
    this.rows = rows;
    this.storage = storage;
    this.cataloguer = cataloguer;
  }

  /**
   * Returns the id of the caller's segment, which has its parent's metadata and sources, and is
   * public only if it is cut from a public trace of the caller's. A repeated call gives the same
   * one.
   *
   * @param name empty for one made of the parent's name and the selection
   */
  @Transactional
  public long add(Caller caller, long parentId, Selection selection, String name) {
    caller.requireComputing();
    rows.lockOwner(caller.id());
    TraceRow parent = rows.holdReady(caller, parentId);
    check(Objects.requireNonNull(parent.execution), selection);
    Cut cut = Cut.of(selection);
    Metadata metadata =
        Metadata.of(parent.metadata())
            .with(
                Field.NAME,
                name.isBlank() ? Cataloguer.clip(parent.name + ", " + cut.describe()) : name);
    for (TraceRow earlier : children(caller, parentId)) {
      if (earlier.ownerId == caller.id()
          && cut.equals(earlier.cut)
          && earlier.state != TraceState.FAILED
          && earlier.name.equals(metadata.get(Field.NAME))) {
        return earlier.id;
      }
    }
    TraceRow segment = new TraceRow();
    segment.ownerId = caller.id();
    segment.parentId = parentId;
    segment.cut = cut;
    segment.file = "segment";
    if (parent.ownerId == caller.id()) {
      segment.visibility = parent.visibility;
    } else {
      metadata = metadata.with(Field.EXPERIMENT, "");
    }
    long id = cataloguer.enter(segment, metadata, List.of(), storage.sources(parentId));
    storage.checkQuota(caller.id());
    return id;
  }

  /** The newest segments of a trace that are the caller's or public. */
  public List<TraceView> of(Caller caller, long parent) {
    rows.visible(caller, parent);
    return children(caller, parent).stream().map(TraceRow::view).toList();
  }

  private List<TraceRow> children(Caller caller, long parent) {
    return db.createQuery(
            """
            from TraceRow where parentId = :parent and (ownerId = :me or visibility = PUBLIC)
            order by id desc""",
            TraceRow.class)
        .setParameter("parent", parent)
        .setParameter("me", caller.id())
        .setMaxResults(MAX_LISTED)
        .getResultList();
  }

  private static void check(ExecutionLayer parent, Selection selection) {
    Texts.require(
        selection.from().doubleValue() <= Math.nextUp(parent.seconds()) + 1e-9,
        "the window starts at %s s, after the trace has ended at %s s"
            .formatted(
                selection.from().toPlainString(),
                BigDecimal.valueOf(parent.seconds()).toPlainString()));
    Ranks ranks = selection.ranks();
    if (ranks != null) {
      Texts.require(
          ranks.highest() < parent.ranks(),
          "there is no rank %d; the trace has %d".formatted(ranks.highest(), parent.ranks()));
    }
  }
}
