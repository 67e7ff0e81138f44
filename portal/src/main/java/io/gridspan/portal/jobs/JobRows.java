package io.gridspan.portal.jobs;

import io.gridspan.core.agent.Task;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.sites.SiteAgent;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Loads jobs and their parts, for those who may see them. */
@Component
class JobRows {
  private final EntityManager db;

  JobRows(EntityManager db) {
    this.db = db;
  }

  /** A part whose job is locked. */
  record Held(Job job, Part part) {}

  /** Another user's job is refused as one that does not exist, but to an administrator. */
  Job visible(Caller caller, long id) {
    return check(caller, id, db.find(Job.class, id));
  }

  Job lockVisible(Caller caller, long id) {
    return check(caller, id, lock(id).orElse(null));
  }

  Optional<Job> lock(long id) {
    return Optional.ofNullable(db.find(Job.class, id, LockModeType.PESSIMISTIC_WRITE));
  }

  /** The part is read after the lock is taken, so it is current. */
  Held lockPart(SiteAgent agent, UUID id) {
    Long jobId =
        db.createQuery(
                "select jobId from Part where id = :id and siteId = :site and state <> QUEUED",
                Long.class)
            .setParameter("id", id)
            .setParameter("site", agent.siteId())
            .getSingleResultOrNull();
    Job job =
        Optional.ofNullable(jobId)
            .flatMap(this::lock)
            .orElseThrow(() -> Refusal.missing("part " + id + " at this site"));
    return new Held(job, db.find(Part.class, id));
  }

  Held lockClaimed(SiteAgent agent, UUID id) {
    Held held = lockPart(agent, id);
    if (held.part().claim == null) {
      throw Refusal.conflict("part " + id + " has not been claimed");
    }
    return held;
  }

  /** The fixed ones. */
  List<Part> parts(Job job) {
    return partsAndMachines(job).stream().filter(part -> !part.isMachine()).toList();
  }

  List<Part> machines(Job job) {
    return partsAndMachines(job).stream().filter(Part::isMachine).toList();
  }

  List<Part> partsAndMachines(Job job) {
    return db.createQuery("from Part where jobId = :job order by place", Part.class)
        .setParameter("job", job.id)
        .getResultList();
  }

  List<Task.Input> inputs(Job job) {
    return db
        .createQuery("from JobFile where jobId = :job and site = '' order by id", JobFile.class)
        .setParameter("job", job.id)
        .getResultList()
        .stream()
        .map(JobFile::asInput)
        .toList();
  }

  private static Job check(Caller caller, long id, @Nullable Job job) {
    if (job == null || (job.ownerId != caller.id() && !caller.isAdmin())) {
      throw Refusal.missing("job " + id + " of yours");
    }
    return job;
  }
}
