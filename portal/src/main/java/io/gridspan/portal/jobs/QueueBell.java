package io.gridspan.portal.jobs;

import io.gridspan.portal.common.Commits;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Component;

/** Tells the dispatcher that the queue is worth another look. */
@Component
class QueueBell {
  private final Semaphore rings = new Semaphore(0);

  void ring() {
    Commits.afterwards(rings::release);
  }

  void await(Duration limit) throws InterruptedException {
    if (rings.tryAcquire(limit.toMillis(), TimeUnit.MILLISECONDS)) {
      rings.drainPermits();
    }
  }
}
