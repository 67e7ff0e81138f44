package io.gridspan.agents.supervisor;

import io.gridspan.agents.spool.Endings;
import io.gridspan.agents.worker.MachineLink;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.Report;
import io.gridspan.core.agent.Task;
import io.gridspan.gateway.guest.Visit;
import io.gridspan.gateway.net.Network;
import io.gridspan.gateway.site.Gateway;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;

/**
 * Makes a part a machine that joins another job. Its gateway sees a job of one site, and so judges
 * its ranks' ends as usual; their frames go to the real job.
 */
final class Visitor implements Visit.Uplink {
  /** For the ranks to finish by themselves when the job has. */
  private static final Duration AFTER_JOB = Duration.ofSeconds(10);

  private static final String JOB_ENDED = "the job has ended";

  private final MachineLink link;
  private final Visit visit;
  private final CompletableFuture<Long> endedNs;

  Visitor(Part part, Task.Visit task, Gateway gateway, Network network) {
    URI portal = URI.create(part.assignment().portal());
    String name = "site " + part.task().site();
    link = new MachineLink(portal, part.folder().id(), task.secret(), name, part.ranks());
    endedNs = link.ended().thenApply(cause -> System.nanoTime());
    visit = new Visit(network::execute, this);
    gateway.plugRanksInto(visit);
  }

  boolean isAttached() {
    return visit.isWelcome();
  }

  /** Passes an order to leave on. Returns an ending if the ranks are to be ended now. */
  Optional<Report.Ending> poll(Orders.Order order) {
    if (!endedNs.isDone()) {
      return order.leave() && !visit.leave()
          ? Optional.of(Endings.stopped(order.reason()))
          : Optional.empty();
    }
    String loss = link.ended().join();
    if (!loss.isEmpty()) {
      return Optional.of(Endings.lost(loss));
    }
    boolean hasTime = isAttached() && System.nanoTime() - endedNs.join() < AFTER_JOB.toNanos();
    return hasTime ? Optional.empty() : Optional.of(Endings.stopped(JOB_ENDED));
  }

  /** The cause is empty if the ranks have ended well. */
  void detach(String cause) throws InterruptedException {
    // The job need not hear of ranks that it has never had.
    link.close(isAttached() ? cause : "");
  }

  @Override
  public void open() {
    link.open(this::onBytes);
  }

  @Override
  public void send(byte[] bytes) {
    link.send(bytes);
  }

  @Override
  public void onBrokenProtocol(String problem) {
    link.fail("the job's gateway sent " + problem);
  }

  private void onBytes(byte[] bytes) {
    try {
      visit.onBytes(bytes);
    } catch (RejectedExecutionException gatewayIsClosed) {
      // No rank is left to get them.
    }
  }
}
