package io.gridspan.portal.jobs;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import io.gridspan.portal.common.Changes;
import io.gridspan.portal.common.Commits;
import io.gridspan.portal.sites.Presence;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Moves a job on, and tells those who should know: its history, its sites, its owner. */
@Component
class Lifecycle {
  private final EntityManager db;
  private final JobRows rows;
  private final Changes changes;
  private final QueueBell bell;
  private final JobMail mail;
  private final ApplicationEventPublisher events;
  private final Progress.Watch watch;

  Lifecycle(
      EntityManager db,
      JobRows rows,
      Changes changes,
      QueueBell bell,
      JobMail mail,
      Presence presence,
      ApplicationEventPublisher events) {
    this.db = db;
    this.rows = rows;
    this.changes = changes;
    this.bell = bell;
    this.mail = mail;
    this.events = events;
    watch = new Clocks(presence);
  }

  /** The caller holds the job's lock, and may have changed it or its parts. */
  void advance(Job job) {
    List<Part> parts = rows.partsAndMachines(job);
    JobState before = job.state;
    Progress.advance(job, parts, watch);
    if (job.state != before) {
      db.persist(new JobEvent(job));
      changes.announce(Changes.Topic.job(job.id));
      if (job.state.isFinal()) {
        mail.tellOwner(job);
      }
    }
    if (job.awaitsModule()) {
      Commits.afterwards(() -> events.publishEvent(new Modules.Moved()));
    }
    for (Part part : parts) {
      if (part.siteId != null) {
        changes.announce(Changes.Topic.orders(part.siteId));
      }
    }
    if (parts.stream().anyMatch(part -> part.state == PartState.ENDED)) {
      bell.ring();
    }
  }

  private record Clocks(Presence presence) implements Progress.Watch {
    @Override
    public Instant now() {
      return Instant.now();
    }

    @Override
    public Instant listeningSince() {
      return presence.listeningSince();
    }

    @Override
    public boolean isOnline(Part part) {
      return presence.isOnline(part.siteId);
    }

    @Override
    public Duration silence(Part part) {
      return presence.silence(part.siteId);
    }
  }
}
