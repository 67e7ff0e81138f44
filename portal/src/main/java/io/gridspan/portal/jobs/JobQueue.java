package io.gridspan.portal.jobs;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.job.JobKey;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.People;
import io.gridspan.portal.sites.GridSite;
import io.gridspan.portal.sites.Presence;
import io.gridspan.portal.sites.SiteRows;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Lets waiting jobs out of the queue. Only the dispatcher's thread calls it. */
@Component
class JobQueue {
  private final EntityManager db;
  private final TransactionTemplate transaction;
  private final JobRows rows;
  private final SiteRows sites;
  private final Presence presence;
  private final People people;
  private final Lifecycle lifecycle;

  JobQueue(
      EntityManager db,
      TransactionTemplate transaction,
      JobRows rows,
      SiteRows sites,
      Presence presence,
      People people,
      Lifecycle lifecycle) {
    this.db = db;
    this.transaction = transaction;
    this.rows = rows;
    this.sites = sites;
    this.presence = presence;
    this.people = people;
    this.lifecycle = lifecycle;
  }

  /** The detail is the job's, or a machine's own. */
  record OpenPart(
      UUID id,
      long job,
      long owner,
      String detail,
      long site,
      PartState state,
      @Nullable Instant joined,
      @Nullable Instant started) {
    /** What leaves the queue as one: a job's fixed parts, or a machine. */
    Object ticket() {
      return joined == null ? job : id;
    }
  }

  void admit() {
    QueuePolicy policy = new QueuePolicy();
    Map<Object, List<OpenPart>> waiting = new LinkedHashMap<>();
    for (OpenPart part : openParts()) {
      if (part.state() == PartState.QUEUED) {
        waiting.computeIfAbsent(part.ticket(), ticket -> new ArrayList<>()).add(part);
      } else {
        policy.occupy(part.site(), part.owner());
      }
    }
    Map<Long, Optional<QueuePolicy.Place>> known = new HashMap<>();
    for (List<OpenPart> parts : waiting.values()) {
      OpenPart first = parts.get(0);
      List<QueuePolicy.Place> places =
          parts.stream()
              .flatMap(part -> known.computeIfAbsent(part.site(), this::place).stream())
              .toList();
      Optional<String> wait =
          first.joined() != null && first.started() == null
              ? Optional.of("waiting for the job to start")
              : policy.consider(first.owner(), places);
      if (first.joined() != null) {
        moveMachine(first, wait);
      } else if (wait.isEmpty()) {
        change(first.job(), this::release);
      } else if (!wait.get().equals(first.detail())) {
        change(first.job(), job -> job.detail = wait.get());
      }
    }
  }

  private List<OpenPart> openParts() {
    return db.createQuery(
            """
            select p.id, j.id, j.ownerId, case when p.joined is null then j.detail else p.detail end,
              p.siteId, p.state, p.joined, j.started
            from Part p join Job j on j.id = p.jobId
            where p.state <> ENDED and p.siteId is not null
            order by coalesce(p.joined, j.submitted), j.id, p.place""",
            OpenPart.class)
        .getResultList();
  }

  private Optional<QueuePolicy.Place> place(long id) {
    return sites
        .byId(id)
        .map(site -> new QueuePolicy.Place(id, site.name(), presence.isOnline(id), site.limits()));
  }

  private void change(long id, Consumer<Job> action) {
    transaction.executeWithoutResult(
        status ->
            rows.lock(id)
                .filter(job -> job.ended == null && job.admitted == null)
                .ifPresent(action));
  }

  private void release(Job job) {
    List<Part> parts = rows.parts(job);
    List<GridSite> places = parts.stream().flatMap(p -> sites.byId(p.siteId).stream()).toList();
    obstacle(job, places).ifPresent(why -> job.condemn(Verdict.FAILED, 1, why));
    if (job.verdict == null && places.size() == parts.size()) {
      boolean allLocal = places.stream().allMatch(GridSite::local);
      for (Part part : parts) {
        part.state = PartState.BUILDING;
        if (parts.size() > 1) {
          part.listenHost = allLocal ? "127.0.0.1" : places.get(part.place).settings().host();
        }
      }
      job.relayed =
          parts.stream().filter(part -> part.listenHost.isEmpty()).count() > 1
              || (parts.size() > 1 && !job.request().viaRelay().isEmpty());
      job.jobKey = JobKey.generate().siteFileText();
      job.admitted = Instant.now();
    }
    lifecycle.advance(job);
  }

  private void moveMachine(OpenPart open, Optional<String> wait) {
    if (wait.filter(open.detail()::equals).isPresent()) {
      return;
    }
    transaction.executeWithoutResult(
        status ->
            rows.lock(open.job())
                .ifPresent(
                    job -> {
                      Part machine = db.find(Part.class, open.id());
                      if (machine.state == PartState.QUEUED) {
                        wait.ifPresentOrElse(
                            why -> machine.detail = why, () -> release(job, machine));
                      }
                    }));
  }

  private void release(Job job, Part machine) {
    Optional<String> obstacle = obstacle(job, sites.byId(machine.siteId).stream().toList());
    machine.failed = obstacle.isPresent();
    machine.detail = obstacle.orElse("");
    machine.state = machine.failed ? PartState.ENDED : PartState.BUILDING;
    lifecycle.advance(job);
  }

  /** The owner's rights may have changed while the job waited. */
  private Optional<String> obstacle(Job job, List<GridSite> places) {
    Optional<Caller> owner = people.active(job.ownerId);
    if (owner.isEmpty()) {
      return Optional.of("its owner's account is disabled");
    }
    return places.stream()
        .map(site -> site.obstacle(owner.get()))
        .filter(why -> !why.isEmpty())
        .findFirst();
  }
}
