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
import java.util.function.Consumer;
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

  record OpenPart(long job, long owner, String detail, long site, PartState state) {}

  void admit() {
    QueuePolicy policy = new QueuePolicy();
    Map<Long, List<OpenPart>> waiting = new LinkedHashMap<>();
    for (OpenPart part : openParts()) {
      if (part.state() == PartState.QUEUED) {
        waiting.computeIfAbsent(part.job(), job -> new ArrayList<>()).add(part);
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
      Optional<String> wait = policy.consider(first.owner(), places);
      if (wait.isEmpty()) {
        change(first.job(), this::release);
      } else if (!wait.get().equals(first.detail())) {
        change(first.job(), job -> job.detail = wait.get());
      }
    }
  }

  private List<OpenPart> openParts() {
    return db.createQuery(
            """
            select j.id, j.ownerId, j.detail, p.siteId, p.state
            from Part p join Job j on j.id = p.jobId
            where p.state <> ENDED and p.siteId is not null order by j.id, p.place""",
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
      job.relayed = parts.stream().filter(part -> part.listenHost.isEmpty()).count() > 1;
      job.jobKey = JobKey.generate().siteFileText();
      job.admitted = Instant.now();
    }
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
