package io.gridspan.agents.supervisor;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.spool.Endings;
import io.gridspan.agents.spool.Pace;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.agents.spool.Seat;
import io.gridspan.core.Daemons;
import io.gridspan.core.agent.Orders;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/** Does the supervisor's waiting, with an eye on the part's order. */
final class Watch implements AutoCloseable {
  private final PartFolder folder;
  private final Pace pace = new Pace();
  private final Thread heartbeat;
  private volatile boolean folderGone;
  private Orders.Order order;

  Watch(PartFolder folder) {
    this.folder = folder;
    order = Orders.Order.of(folder.id(), Orders.Phase.PREPARE, "");
    heartbeat = Daemons.start("heartbeat", this::beat);
  }

  /** The latest order. A part whose folder was removed has nobody left to run for. */
  Orders.Order order() {
    if (order.phase() != Orders.Phase.STOP) {
      order =
          folderGone
              ? Orders.Order.of(folder.id(), Orders.Phase.STOP, "the part's folder was removed")
              : folder.order().read().orElse(order);
    }
    return order;
  }

  /** Makes the next looks come sooner. */
  void onEvent() {
    pace.onEvent();
  }

  /** Waits until it is time to look again. True if the work is done. */
  boolean pause(Future<?> work) throws InterruptedException {
    return Background.isDoneWithin(work, pace.millis());
  }

  void requireNoStop() throws EndedEarly {
    if (order().callsOff()) {
      throw new EndedEarly(Endings.stopped(order.reason()));
    }
  }

  /** Gives up on the work if the part is stopped first. The supervisor ends its processes later. */
  <T> T await(CompletableFuture<T> work) throws EndedEarly, IOException, InterruptedException {
    while (!pause(work)) {
      requireNoStop();
    }
    try {
      return work.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    }
  }

  @Override
  public void close() {
    heartbeat.interrupt();
  }

  private void beat() {
    try {
      while (folder.seat().touch()) {
        Thread.sleep(Seat.HEARTBEAT.toMillis());
      }
      folderGone = true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
