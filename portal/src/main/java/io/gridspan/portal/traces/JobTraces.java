package io.gridspan.portal.traces;

import io.gridspan.core.trace.metadata.Metadata;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Enters the traces that jobs record. A trace outlives its job. */
@Service
public class JobTraces {
  private final EntityManager db;
  private final TraceRows rows;
  private final Cataloguer cataloguer;
  private final Descriptions descriptions;

  JobTraces(EntityManager db, TraceRows rows, Cataloguer cataloguer, Descriptions descriptions) {
    this.db = db;
    this.rows = rows;
    this.cataloguer = cataloguer;
    this.descriptions = descriptions;
  }

  /**
   * Returns the id of the job's trace, which is private; a second call changes nothing. The files
   * count towards the owner's quota, but are never refused. They must be pinned, or named by other
   * rows, until the caller's transaction has committed.
   *
   * @param files an OTF2 archive (traces.otf2, traces.def, traces/...), or one file of any kind
   * @param metadata its gaps are filled from saved descriptions of the same names
   */
  @Transactional(propagation = Propagation.MANDATORY)
  public long enter(
      long owner, long job, List<StoredFile> files, Metadata metadata, List<StoredFile> sources) {
    rows.lockOwner(owner);
    return of(job)
        .orElseGet(
            () -> {
              TraceRow trace = new TraceRow();
              trace.ownerId = owner;
              trace.jobId = job;
              trace.entry = files.size() == 1 ? files.get(0).path() : "";
              trace.file = files.size() == 1 ? files.get(0).name() : "job-" + job;
              return cataloguer.enter(trace, descriptions.fill(owner, metadata), files, sources);
            });
  }

  /** The job's trace, unless it has none yet or that has been deleted. */
  public Optional<Long> of(long job) {
    return db
        .createQuery("select id from TraceRow where jobId = :job", Long.class)
        .setParameter("job", job)
        .getResultList()
        .stream()
        .findFirst();
  }
}
