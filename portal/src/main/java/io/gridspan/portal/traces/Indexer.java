package io.gridspan.portal.traces;

import io.gridspan.core.Daemons;
import io.gridspan.core.FileErrors;
import io.gridspan.core.api.TraceState;
import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Progress;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.traces.words.WordIndex;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * The threads that work off the {@link IndexQueue}: two, so that a small trace can pass a large.
 */
@Component
class Indexer {
  private static final Logger LOG = LoggerFactory.getLogger(Indexer.class);
  private static final Duration TICK = Duration.ofSeconds(5);
  private static final Duration SWEEP_EVERY = Duration.ofMinutes(10);
  private static final long REPORT_EVERY_NS = TimeUnit.MILLISECONDS.toNanos(500);

  private final IndexQueue queue;
  private final Indexing indexing;
  private final TraceChanges changes;
  private final Indexes indexes;
  private final WordIndex words;
  private final List<Thread> threads =
      List.of(Daemons.create("indexer-1", this::run), Daemons.create("indexer-2", this::run));
  private volatile Instant nextSweep = Instant.MIN;
  private volatile boolean stopped;

  Indexer(
      IndexQueue queue, Indexing indexing, TraceChanges changes, Indexes indexes, WordIndex words) {
    this.queue = queue;
    this.indexing = indexing;
    this.changes = changes;
    this.indexes = indexes;
    this.words = words;
  }

  @EventListener(ApplicationReadyEvent.class)
  void start() {
    threads.forEach(Thread::start);
  }

  /** It waits for no thread: all that they do can be cut short. */
  @EventListener(ContextClosedEvent.class)
  void stop() {
    stopped = true;
    try {
      queue.close();
    } catch (RuntimeException e) {
      LOG.warn("the traces that were being indexed lose an attempt: {}", e.toString());
    }
  }

  private void run() {
    try {
      while (!stopped) {
        if (!step()) {
          changes.awaitWork(TICK);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Returns whether to go on at once. */
  private boolean step() {
    try {
      Optional<TraceRow> trace = queue.claim();
      if (trace.isPresent()) {
        // There may be more, for the other thread.
        changes.wakeIndexer();
        work(trace.get());
      } else if (Instant.now().isAfter(nextSweep)) {
        queue.whileIdle(this::sweep);
      }
      return trace.isPresent();
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      if (!stopped) {
        LOG.error("indexing broke off", e);
      }
      return false;
    }
  }

  private void work(TraceRow trace) {
    try {
      indexing.run(trace, new Reporter(trace.id));
    } catch (BadTrace | Refusal | IllegalArgumentException e) {
      fail(trace, String.valueOf(e.getMessage()));
    } catch (Abandoned e) {
      LOG.debug("trace {} is not indexed further", trace.id);
    } catch (IOException e) {
      LOG.error("cannot index trace {}", trace.id, e);
      fail(trace, "the portal could not index " + trace.file + ": " + FileErrors.describe(e));
    } finally {
      queue.release(trace);
    }
  }

  private void fail(TraceRow failed, String why) {
    if (!stopped) {
      queue.change(failed.id, trace -> trace.enter(TraceState.FAILED, Harvest.message(why)));
    }
  }

  private void sweep() {
    nextSweep = Instant.now().plus(SWEEP_EVERY);
    words.dropUnusedRegionSets();
    try {
      indexes.sweep();
    } catch (IOException e) {
      LOG.warn("cannot remove unused indexes: {}", e.toString());
    }
  }

  /** The trace has been deleted, or the portal stops. */
  private static final class Abandoned extends IOException {}

  private final class Reporter implements Progress {
    private final long trace;
    private long lastNs = System.nanoTime();

    Reporter(long trace) {
      this.trace = trace;
    }

    @Override
    public void reached(double share) throws Abandoned {
      if (System.nanoTime() - lastNs >= REPORT_EVERY_NS) {
        if (stopped || !queue.report(trace, Math.max(0, Math.min(share, 1)))) {
          throw new Abandoned();
        }
        lastNs = System.nanoTime();
      }
    }
  }
}
