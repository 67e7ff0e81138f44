package io.gridspan.portal.traces;

import io.gridspan.core.api.TraceState;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.Quotas;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Loads traces, for those who may see them. */
@Component
class TraceRows {
  private final EntityManager db;
  private final Quotas quotas;

  TraceRows(EntityManager db, Quotas quotas) {
    this.db = db;
    this.quotas = quotas;
  }

  /** Another user's private trace is refused as one that does not exist. */
  TraceRow visible(Caller caller, long id) {
    return seen(caller, id, db.find(TraceRow.class, id));
  }

  TraceRow ready(Caller caller, long id) {
    return requireReady(visible(caller, id));
  }

  TraceRow changeable(Caller caller, long id) {
    return managed(caller, visible(caller, id));
  }

  TraceRow lockChangeable(Caller caller, long id) {
    return managed(caller, seen(caller, id, lock(id).orElse(null)));
  }

  /** It stays as it is until the transaction ends, whoever owns it. */
  TraceRow holdReady(Caller caller, long id) {
    return requireReady(
        seen(caller, id, db.find(TraceRow.class, id, LockModeType.PESSIMISTIC_READ)));
  }

  Optional<TraceRow> lock(long id) {
    db.createQuery("select ownerId from TraceRow where id = :id", Long.class)
        .setParameter("id", id)
        .getResultList()
        .forEach(this::lockOwner);
    return Optional.ofNullable(db.find(TraceRow.class, id, LockModeType.PESSIMISTIC_WRITE));
  }

  void lockOwner(long owner) {
    quotas.adjust(owner, 0);
  }

  private static TraceRow seen(Caller caller, long id, @Nullable TraceRow trace) {
    if (trace == null || !trace.isSeenBy(caller)) {
      throw Refusal.missing("trace " + id + " that you may see");
    }
    return trace;
  }

  private static TraceRow managed(Caller caller, TraceRow trace) {
    if (!trace.isManagedBy(caller)) {
      throw Refusal.forbidden("only its owner may change trace " + trace.id);
    }
    return trace;
  }

  private static TraceRow requireReady(TraceRow trace) {
    if (trace.state == TraceState.FAILED) {
      throw Refusal.conflict("trace " + trace.id + " could not be read: " + trace.detail);
    }
    if (trace.state != TraceState.READY) {
      throw Refusal.conflict("trace " + trace.id + " is still being indexed; try again soon");
    }
    return trace;
  }
}
