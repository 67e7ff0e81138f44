package io.gridspan.portal.jobs;

import io.gridspan.portal.relay.RelayProcess;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The one thread that runs the queue, and watches the clocks of jobs and their relay. */
@Component
class Dispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final Duration TICK = Duration.ofSeconds(1);

  private final EntityManager db;
  private final TransactionTemplate transaction;
  private final QueueBell bell;
  private final JobQueue queue;
  private final JobRows rows;
  private final Lifecycle lifecycle;
  private final RelayProcess relay;
  private final Thread thread = new Thread(this::run, "dispatcher");
  private volatile boolean stopped;

  Dispatcher(
      EntityManager db,
      TransactionTemplate transaction,
      QueueBell bell,
      JobQueue queue,
      JobRows rows,
      Lifecycle lifecycle,
      RelayProcess relay) {
    this.db = db;
    this.transaction = transaction;
    this.bell = bell;
    this.queue = queue;
    this.rows = rows;
    this.lifecycle = lifecycle;
    this.relay = relay;
  }

  @EventListener(ApplicationReadyEvent.class)
  void start() {
    thread.start();
  }

  @EventListener(ContextClosedEvent.class)
  void stop() throws InterruptedException {
    stopped = true;
    bell.ring();
    thread.join(15_000);
    guarded(this::keepRelay);
  }

  private void run() {
    Instant nextWatch = Instant.MIN;
    try {
      while (!stopped) {
        guarded(queue::admit);
        if (Instant.now().isAfter(nextWatch)) {
          guarded(this::watch);
          guarded(this::keepRelay);
          nextWatch = Instant.now().plus(TICK);
        }
        bell.await(TICK);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Looks at the jobs that time alone can change, and at those that have lost a site. */
  private void watch() {
    List<Long> ids =
        db.createQuery(
                """
                select distinct j.id from Part p join Job j on j.id = p.jobId
                where p.state <> ENDED and (p.siteId is null or j.ended is null
                  and (j.verdict is not null or p.outlived is not null
                  or j.firstReady is not null and j.started is null))""",
                Long.class)
            .getResultList();
    for (long id : ids) {
      guarded(
          () -> transaction.executeWithoutResult(s -> rows.lock(id).ifPresent(lifecycle::advance)));
    }
  }

  private void keepRelay() {
    relay.keep(
        db.createQuery("select count(*) from Job where ended is null and relayed", Long.class)
                .getSingleResult()
            > 0);
  }

  /** The database may be away for a while; all that this thread does, it does again. */
  private static void guarded(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      LOG.error("the queue is held up: {}", e.toString());
    }
  }
}
