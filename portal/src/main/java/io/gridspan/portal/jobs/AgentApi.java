package io.gridspan.portal.jobs;

import io.gridspan.core.agent.Enrolment;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.Poll;
import io.gridspan.core.agent.Task;
import io.gridspan.portal.common.Changes;
import io.gridspan.portal.sites.Enrolments;
import io.gridspan.portal.sites.Presence;
import io.gridspan.portal.sites.SiteAgent;
import java.time.Duration;
import java.util.UUID;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

/** The portal's side of docs/agent-protocol.md. */
@RestController
@RequestMapping("/agent/v1")
class AgentApi {
  private static final Duration POLL = Duration.ofSeconds(10);

  private final Enrolments enrolments;
  private final Presence presence;
  private final Changes changes;
  private final QueueBell bell;
  private final SiteOrders orders;

  AgentApi(
      Enrolments enrolments,
      Presence presence,
      Changes changes,
      QueueBell bell,
      SiteOrders orders) {
    this.enrolments = enrolments;
    this.presence = presence;
    this.changes = changes;
    this.bell = bell;
    this.orders = orders;
  }

  @PostMapping("/enrolment")
  Enrolment.Accepted enrol(@RequestBody Enrolment request) {
    return enrolments.enrol(request);
  }

  @PostMapping("/orders")
  DeferredResult<Orders> orders(@AuthenticationPrincipal SiteAgent agent, @RequestBody Poll poll) {
    boolean wasAway = !presence.isOnline(agent.siteId());
    presence.heard(agent, poll);
    if (wasAway) {
      bell.ring();
    }
    return changes.await(
        Changes.Topic.orders(agent.siteId()),
        POLL,
        () -> orders.current(agent),
        current -> !current.version().equals(poll.known()));
  }

  @PutMapping("/parts/{part}/claims/{claim}")
  Task claim(
      @AuthenticationPrincipal SiteAgent agent,
      @PathVariable UUID part,
      @PathVariable String claim) {
    return orders.claim(agent, part, claim);
  }
}
