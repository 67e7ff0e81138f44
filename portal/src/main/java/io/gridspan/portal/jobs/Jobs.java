package io.gridspan.portal.jobs;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.Page;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.People;
import io.gridspan.portal.people.Quotas;
import io.gridspan.portal.sites.Presence;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.traces.JobTraces;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Lists, shows, cancels and deletes jobs. */
@Service
@Transactional
public class Jobs {
  /** As a shell reports a command that was interrupted. */
  private static final int CANCELLED_STATUS = 130;

  private final EntityManager db;
  private final JobRows rows;
  private final Lifecycle lifecycle;
  private final People people;
  private final Presence presence;
  private final Quotas quotas;
  private final BlobStore store;
  private final JobTraces traces;
  private final Machines machines;

  Jobs(
      EntityManager db,
      JobRows rows,
      Lifecycle lifecycle,
      People people,
      Presence presence,
      Quotas quotas,
      BlobStore store,
      JobTraces traces,
      Machines machines) {
    this.db = db;
    this.rows = rows;
    this.lifecycle = lifecycle;
    this.people = people;
    this.presence = presence;
    this.quotas = quotas;
    this.store = store;
    this.traces = traces;
    this.machines = machines;
  }

  /**
   * A line of the job list.
   *
   * @param sites as in "a:2 b:4"
   */
  public record JobLine(
      long id,
      String name,
      String owner,
      JobState state,
      String sites,
      Instant submitted,
      @Nullable Instant started,
      @Nullable Instant ended) {}

  /**
   * The newest first. One query, to which a transaction would only add a round trip.
   *
   * @param everyones for administrators
   */
  @Transactional(propagation = Propagation.SUPPORTS)
  public Page<JobLine> list(
      Caller caller, @Nullable JobState state, boolean everyones, Paging paging) {
    if (everyones) {
      caller.requireAdmin();
    }
    TypedQuery<JobLine> query =
        db.createQuery(
            "select j.id, j.name, (select u.name from User u where u.id = j.ownerId), j.state,"
                + " j.sites, j.submitted, j.started, j.ended from Job j where j.id < :cursor"
                + (everyones ? "" : " and j.ownerId = :owner")
                // As a constant, so that the planner knows a rare state from a common one.
                + (state == null ? "" : " and j.state = " + state.name())
                + " order by j.id desc",
            JobLine.class);
    if (!everyones) {
      query.setParameter("owner", caller.id());
    }
    return paging.descending(query, JobLine::id);
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  public JobView get(Caller caller, long id) {
    return view(rows.visible(caller, id));
  }

  /** The job is CANCELLED once its sites have stopped it, or have been silent for a while. */
  public JobView cancel(Caller caller, long id) {
    Job job = rows.lockVisible(caller, id);
    if (job.state.isFinal() && job.state != JobState.CANCELLED) {
      throw Refusal.conflict(
          "job " + id + " has already " + job.state.name().toLowerCase(Locale.ROOT));
    }
    job.condemn(Verdict.CANCELLED, CANCELLED_STATUS, "cancelled by " + caller.name());

    lifecycle.advance(job);
    return view(job);
  }

  /** Frees its share of the owner's quota. */
  public void delete(Caller caller, long id) {
    Job job = rows.lockVisible(caller, id);
    if (!job.state.isFinal()) {
      throw Refusal.conflict("job " + id + " has not ended; cancel it first");
    }
    for (Part part : rows.partsAndMachines(job)) {
      if (part.state != PartState.ENDED) {
        throw Refusal.conflict(
            "site %s has yet to learn that job %d has ended; start its agent, or remove the site"
                .formatted(part.site, id));
      }
    }
    store.release(
        db.createQuery("select distinct sha256 from JobFile where jobId = :job", String.class)
            .setParameter("job", id)
            .getResultList());
    store.release(Stream.ofNullable(job.moduleSha256).toList());
    quotas.adjust(job.ownerId, -job.chargedBytes);
    db.remove(job);
  }

  /** For the operator's metrics. */
  public long countUnfinished(JobState state) {
    return db.createQuery(
            "select count(*) from Job where ended is null and state = :state", Long.class)
        .setParameter("state", state)
        .getSingleResult();
  }

  private JobView view(Job job) {
    List<JobView.Event> history =
        db.createQuery(
                "select happened, state, detail from JobEvent where jobId = :job order by id",
                JobView.Event.class)
            .setParameter("job", job.id)
            .getResultList();
    return new JobView(
        job.id,
        job.name,
        people.get(job.ownerId).name(),
        job.state,
        job.verdict != null && job.ended == null ? "stopping: " + job.detail : job.detail,
        job.ended == null ? null : job.exitStatus,
        job.submitted,
        job.started,
        job.ended,
        job.request(),
        rows.parts(job).stream().map(this::view).toList(),
        machines.views(job),
        history,
        job.outputBytes,
        traces.of(job.id).orElse(null));
  }

  private JobView.PartView view(Part part) {
    boolean away = part.state != PartState.ENDED && !presence.isOnline(part.siteId);
    String detail = away ? "the site is offline; it catches up when it is back" : part.detail;
    return new JobView.PartView(part.site, part.ranks, part.state, detail, part.batchJob);
  }
}
