package io.gridspan.portal.guests;

import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.guest.TunnelMessage;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.jobs.ElasticJobs;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Connects guests with the supervisors of their jobs. All that it knows is in memory. */
@Component
class Switchboard {
  private final ElasticJobs jobs;
  private final Sockets sockets;
  private final Capacity capacity = new Capacity();

  /** Each job's latest. A closed one stays for its roster, which the next takes over. */
  private final Map<Long, Tunnel> tunnels = new ConcurrentHashMap<>();

  Switchboard(ElasticJobs jobs, Sockets sockets) {
    this.jobs = jobs;
    this.sockets = sockets;
  }

  void acceptSupervisor(long job, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    sockets.accept(request, response, TunnelMessage.MAX_BYTES, wire -> replace(job, wire));
  }

  void acceptGuest(
      long job, Entitlement entitlement, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Tunnel tunnel = connected(job);
    if (tunnel.isFull()) {
      throw unavailable("job " + job + " has its " + Tunnel.MAX_LINES + " connections of guests");
    }
    if (!capacity.hasSocket()) {
      throw unavailable("the portal has its " + Capacity.MAX_SOCKETS + " connections of guests");
    }
    String address = request.getRemoteAddr();
    sockets.accept(
        request,
        response,
        GuestMessage.MAX_BYTES,
        wire -> tunnel.connect(wire, address, entitlement));
  }

  boolean isConnected(long job) {
    return latest(job).filter(Tunnel::isOpen).isPresent();
  }

  List<GuestView> guests(long job) {
    return latest(job).map(tunnel -> tunnel.roster().list(Instant.now())).orElse(List.of());
  }

  void remove(long job, int id) {
    if (guests(job).stream().noneMatch(guest -> guest.id() == id)) {
      throw Refusal.missing("guest " + id + " in job " + job + "; it may have left");
    }
    Tunnel tunnel = connected(job);
    tunnel.roster().remove(id);
    tunnel.remove(id);
  }

  /** Those who have opened a socket by a link that is now revoked, and have not yet used it. */
  void turnAwayWaiting(long job) {
    latest(job)
        .ifPresent(tunnel -> tunnel.requireAttach(Duration.ZERO, "the invitation is revoked"));
  }

  @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
  void onTick() {
    tunnels.values().stream().filter(Tunnel::isOpen).forEach(Tunnel::onTick);
  }

  @Scheduled(fixedDelay = 5, timeUnit = TimeUnit.SECONDS)
  void forgetEndedJobs() {
    Set<Long> ended = new HashSet<>(tunnels.keySet());
    if (!ended.isEmpty()) {
      ended.removeAll(jobs.unfinishedAmong(ended));
    }
    for (long job : ended) {
      Optional.ofNullable(tunnels.remove(job))
          .ifPresent(tunnel -> tunnel.close("the job has ended"));
    }
  }

  /** Before Tomcat does, whose code for that reads as if the guests had left on purpose. */
  @EventListener(ContextClosedEvent.class)
  void stop() {
    tunnels.values().forEach(tunnel -> tunnel.close("the portal is stopping"));
  }

  private Tunnel replace(long job, Wire wire) {
    Optional<Tunnel> older;
    Tunnel newer;
    synchronized (this) {
      older = latest(job);
      newer = new Tunnel(wire, older.map(Tunnel::roster).orElseGet(Roster::new), capacity);
      tunnels.put(job, newer);
    }
    older.ifPresent(tunnel -> tunnel.close("a newer connection replaces this one"));
    return newer;
  }

  private Optional<Tunnel> latest(long job) {
    return Optional.ofNullable(tunnels.get(job));
  }

  private Tunnel connected(long job) {
    return latest(job)
        .filter(Tunnel::isOpen)
        .orElseThrow(
            () -> unavailable("the gateway of job " + job + " is not connected to the portal"));
  }

  private static Refusal unavailable(String why) {
    return new Refusal(HttpStatus.SERVICE_UNAVAILABLE, why + "; try again soon");
  }
}
