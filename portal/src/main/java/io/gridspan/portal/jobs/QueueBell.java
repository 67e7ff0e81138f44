package io.gridspan.portal.jobs;

import io.gridspan.core.Bell;
import io.gridspan.portal.common.Commits;
import java.time.Duration;
import org.springframework.stereotype.Component;

/** Tells the dispatcher that the queue is worth another look. */
@Component
class QueueBell {
  private final Bell bell = new Bell();

  void ring() {
    Commits.afterwards(bell::ring);
  }

  void await(Duration limit) throws InterruptedException {
    bell.await(limit);
  }
}
