package io.gridspan.portal.jobs;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.JobPath;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Quotas;
import io.gridspan.portal.sites.SiteAgent;
import io.gridspan.portal.store.Blob;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.store.Intake;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Takes the files that a job has written at a site. */
@Component
class ResultIntake {
  private final EntityManager db;
  private final TransactionTemplate transaction;
  private final JobRows rows;
  private final BlobStore store;
  private final Intake intake;
  private final Quotas quotas;

  ResultIntake(
      EntityManager db,
      TransactionTemplate transaction,
      JobRows rows,
      BlobStore store,
      Intake intake,
      Quotas quotas) {
    this.db = db;
    this.transaction = transaction;
    this.rows = rows;
    this.store = store;
    this.intake = intake;
    this.quotas = quotas;
  }

  /** The size is negative if the agent has not told it. */
  record Arrival(UUID part, String path, boolean executable, long size) {}

  private record Slot(Job job, Part part, String path, Optional<JobFile> previous) {
    long freed() {
      return previous.map(file -> file.size).orElse(0L);
    }
  }

  void receive(SiteAgent agent, Arrival arrival, InputStream content) throws IOException {
    // No lock is held while the bytes arrive.
    Slot planned = transaction.execute(status -> slot(agent, arrival));
    try (BlobStore.Batch batch = store.batch();
        Intake.Meter meter = intake.open(planned.job().ownerId, arrival.size(), planned.freed())) {
      Blob blob = batch.put(content, meter);
      transaction.executeWithoutResult(
          status -> fill(slot(agent, arrival), blob, arrival.executable()));
    }
  }

  /** The first site's files are at the top, unless they would land in another site's folder. */
  static String placeInDownload(String path, String site, List<String> sites) {
    String top = path.split("/", 2)[0];
    boolean atTop =
        site.equals(sites.get(0))
            && (sites.size() == 1 || sites.stream().noneMatch(name -> top.equals("site-" + name)));
    return JobPath.normalize(atTop ? path : "site-" + site + "/" + path);
  }

  private Slot slot(SiteAgent agent, Arrival arrival) {
    JobRows.Held held = rows.lockClaimed(agent, arrival.part());
    Part part = held.part();
    if (part.state == PartState.ENDED) {
      throw Refusal.conflict("part " + part.id + " has ended");
    }
    List<String> sites = rows.parts(held.job()).stream().map(other -> other.site).toList();
    String path = placeInDownload(JobPath.normalize(arrival.path()), part.site, sites);
    JobFile previous =
        db.createQuery(
                "from JobFile where jobId = :job and site = :site and path = :path", JobFile.class)
            .setParameter("job", part.jobId)
            .setParameter("site", part.site)
            .setParameter("path", path)
            .getSingleResultOrNull();
    if (previous == null && part.resultFiles >= JobRequest.MAX_FILES) {
      throw Refusal.tooLarge(
          "a site may return " + JobRequest.MAX_FILES + " files; have the job pack them");
    }
    return new Slot(held.job(), part, path, Optional.ofNullable(previous));
  }

  private void fill(Slot slot, Blob blob, boolean executable) {
    quotas.charge(slot.job().ownerId, blob.size() - slot.freed());
    slot.job().chargedBytes += blob.size() - slot.freed();
    if (slot.previous().isPresent()) {
      JobFile file = slot.previous().get();
      store.release(List.of(file.sha256));
      file.sha256 = blob.sha256();
      file.size = blob.size();
      file.executable = executable;
    } else {
      Task.Input file = new Task.Input(slot.path(), blob.sha256(), blob.size(), executable);
      db.persist(new JobFile(slot.job().id, slot.part().site, file));
      slot.part().resultFiles++;
    }
  }
}
