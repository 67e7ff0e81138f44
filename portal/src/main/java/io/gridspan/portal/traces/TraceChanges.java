package io.gridspan.portal.traces;

import io.gridspan.core.Bell;
import io.gridspan.core.api.TraceState;
import io.gridspan.portal.common.Changes;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Tells the search, the indexer and waiting requests which traces have changed. */
@Component
public class TraceChanges {
  private final Changes changes;
  private final Bell work = new Bell();

  /** Counts the transactions that are changing each trace. */
  private final Map<Long, Integer> changing = new HashMap<>();

  private final Set<Long> changed = new HashSet<>();

  TraceChanges(Changes changes) {
    this.changes = changes;
  }

  static Changes.Topic topic(long trace) {
    return new Changes.Topic("trace", trace);
  }

  /**
   * The traces that may differ since the last call. One whose transaction is still open is named
   * until that has ended, since others can see a commit before its own thread hears of it.
   */
  public synchronized Set<Long> take() {
    Set<Long> all = new HashSet<>(changed);
    all.addAll(changing.keySet());
    changed.clear();
    return all;
  }

  /** Called within the transaction that changes the trace. */
  void note(TraceRow trace) {
    long id = trace.id;
    boolean queued = trace.state == TraceState.QUEUED;
    TransactionSynchronizationManager.registerSynchronization(
        new TransactionSynchronization() {
          @Override
          public void afterCompletion(int status) {
            ended(id);
            if (queued) {
              work.ring();
            }
          }
        });
    begun(id);
    changes.announce(topic(id));
  }

  void awaitWork(Duration patience) throws InterruptedException {
    work.await(patience);
  }

  void wakeIndexer() {
    work.ring();
  }

  private synchronized void begun(long id) {
    changing.merge(id, 1, Integer::sum);
  }

  private synchronized void ended(long id) {
    changing.computeIfPresent(id, (unused, count) -> count == 1 ? null : count - 1);
    changed.add(id);
  }
}
