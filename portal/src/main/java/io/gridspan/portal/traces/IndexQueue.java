package io.gridspan.portal.traces;

import io.gridspan.core.api.TraceState;
import jakarta.persistence.EntityManager;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The traces that await an index, which are their rows' states. An attempt is counted before it
 * starts, so a trace that brings the portal down is given up on. After an attempt that came to no
 * end a trace is indexed alone, so that no other shares its blame.
 */
@Component
class IndexQueue {
  static final int MAX_ATTEMPTS = 3;

  private final EntityManager db;
  private final TransactionTemplate transaction;
  private final TraceRows rows;
  private final Cataloguer cataloguer;
  private final Map<Long, TraceRow> running = new HashMap<>();
  private boolean closed;

  IndexQueue(
      EntityManager db, TransactionTemplate transaction, TraceRows rows, Cataloguer cataloguer) {
    this.db = db;
    this.transaction = transaction;
    this.rows = rows;
    this.cataloguer = cataloguer;
  }

  /** A copy of the row of the next trace, which the caller must {@link #release}. */
  synchronized Optional<TraceRow> claim() {
    while (!closed && running.values().stream().allMatch(trace -> trace.attempts == 1)) {
      Optional<TraceRow> next = next();
      if (next.isEmpty() || (next.get().attempts > 0 && !running.isEmpty())) {
        break;
      }
      Optional<TraceRow> begun =
          change(next.get().id, this::begin).filter(trace -> trace.state == TraceState.INDEXING);
      if (begun.isPresent()) {
        running.put(begun.get().id, begun.get());
        return begun;
      }
    }
    return Optional.empty();
  }

  synchronized void release(TraceRow trace) {
    running.remove(trace.id);
  }

  /** Runs the action if no trace is being indexed, and lets none start meanwhile. */
  synchronized void whileIdle(Runnable action) {
    if (running.isEmpty()) {
      action.run();
    }
  }

  /** An orderly stop is not held against the traces that it cuts short. */
  synchronized void close() {
    closed = true;
    for (long id : running.keySet()) {
      change(id, trace -> trace.attempts = Math.max(0, trace.attempts - 1));
    }
  }

  /** Returns whether the trace still exists. */
  boolean report(long id, double progress) {
    return transaction.execute(
        status ->
            db.createQuery("update TraceRow set progress = :progress where id = :id")
                    .setParameter("progress", progress)
                    .setParameter("id", id)
                    .executeUpdate()
                > 0);
  }

  /** Changes a trace in a transaction of its own, unless it has been deleted. */
  Optional<TraceRow> change(long id, Consumer<TraceRow> change) {
    return transaction.execute(
        status -> {
          Optional<TraceRow> trace = rows.lock(id);
          trace.ifPresent(change.andThen(cataloguer::publish));
          return trace;
        });
  }

  /** The oldest, but one user's batch does not hold up everybody else. */
  private Optional<TraceRow> next() {
    return db
        .createQuery(
            """
            from TraceRow where id in (
              select min(id) from TraceRow where state in (QUEUED, INDEXING) and id not in :running
              group by ownerId)""",
            TraceRow.class)
        .setParameter("running", Stream.concat(Stream.of(0L), running.keySet().stream()).toList())
        .getResultList()
        .stream()
        .min(
            Comparator.comparing((TraceRow trace) -> trace.attempts == 0)
                .thenComparing(
                    trace -> running.values().stream().anyMatch(r -> r.ownerId == trace.ownerId))
                .thenComparing(trace -> trace.id));
  }

  private void begin(TraceRow trace) {
    if (trace.attempts >= MAX_ATTEMPTS) {
      trace.enter(
          TraceState.FAILED,
          ("%s: indexing it broke off %d times, as when it needs more memory than the portal has;"
                  + " an administrator finds the cause in the portal's log")
              .formatted(trace.file, MAX_ATTEMPTS));
    } else {
      trace.state = TraceState.INDEXING;
      trace.progress = 0;
      trace.attempts++;
    }
  }
}
