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
import java.io.OutputStream;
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
  private final JobRecordings recordings;

  ResultIntake(
      EntityManager db,
      TransactionTemplate transaction,
      JobRows rows,
      BlobStore store,
      Intake intake,
      Quotas quotas,
      JobRecordings recordings) {
    this.db = db;
    this.transaction = transaction;
    this.rows = rows;
    this.store = store;
    this.intake = intake;
    this.quotas = quotas;
    this.recordings = recordings;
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
          status -> {
            Slot slot = slot(agent, arrival);
            quotas.charge(slot.job().ownerId, blob.size() - slot.freed());
            slot.part().resultFiles += slot.previous().isPresent() ? 0 : 1;
            fill(slot, blob, arrival.executable());
          });
    }
  }

  /** Makes the archive a result, and in the same transaction a trace of the repository. */
  void receiveTrace(SiteAgent agent, UUID part, long size, String libraries, InputStream content)
      throws IOException {
    Slot planned = transaction.execute(status -> traceSlot(agent, part));
    if (planned.previous().isPresent()) {
      // The first answer was lost. The agent must be let finish, to hear this one.
      content.transferTo(OutputStream.nullOutputStream());
      return;
    }
    try (BlobStore.Batch batch = store.batch();
        Intake.Meter meter =
            intake.open(planned.job().ownerId, size, JobRecordings.OVERDRAFT_BYTES)) {
      Blob blob = batch.put(content, meter);
      transaction.executeWithoutResult(
          status -> {
            Slot slot = traceSlot(agent, part);
            if (slot.previous().isEmpty()) {
              quotas.adjust(slot.job().ownerId, blob.size());
              fill(slot, blob, false);
              recordings.enter(slot.job(), blob, libraries);
            }
          });
    }
  }

  /**
   * The first site's files are at the top, unless they would land in another site's folder or on
   * the trace.
   */
  static String placeInDownload(String path, String site, List<String> sites, boolean recorded) {
    String top = path.split("/", 2)[0];
    boolean taken =
        (recorded && top.equals(JobRecordings.PATH))
            || ((recorded || sites.size() > 1)
                && sites.stream().anyMatch(name -> top.equals("site-" + name)));
    boolean atTop = site.equals(sites.get(0)) && !taken;
    return JobPath.normalize(atTop ? path : "site-" + site + "/" + path);
  }

  private Slot slot(SiteAgent agent, Arrival arrival) {
    JobRows.Held held = lockUnended(agent, arrival.part());
    Slot slot = slotAt(held, place(held.job(), held.part(), JobPath.normalize(arrival.path())));
    if (slot.previous().isEmpty() && held.part().resultFiles >= JobRequest.MAX_FILES) {
      throw Refusal.tooLarge(
          "a site may return " + JobRequest.MAX_FILES + " files; have the job pack them");
    }
    return slot;
  }

  /** Each machine has a folder, which in an elastic job is no place for the first site's files. */
  private String place(Job job, Part part, String path) {
    if (part.isMachine()) {
      return JobPath.normalize("machine-" + part.machineNumber(job) + "/" + path);
    }
    if (job.elastic && path.split("/", 2)[0].matches("machine-[0-9]+")) {
      return JobPath.normalize("site-" + part.site + "/" + path);
    }
    List<String> sites = rows.parts(job).stream().map(other -> other.site).toList();
    return placeInDownload(path, part.site, sites, job.request().trace());
  }

  private Slot traceSlot(SiteAgent agent, UUID part) {
    JobRows.Held held = lockUnended(agent, part);
    if (held.part().place != 0 || !held.job().request().trace()) {
      throw Refusal.conflict("part " + part + " is not to record its job");
    }
    return slotAt(held, JobRecordings.PATH);
  }

  private JobRows.Held lockUnended(SiteAgent agent, UUID part) {
    JobRows.Held held = rows.lockClaimed(agent, part);
    if (held.part().state == PartState.ENDED) {
      throw Refusal.conflict("part " + part + " has ended");
    }
    return held;
  }

  private Slot slotAt(JobRows.Held held, String path) {
    JobFile previous =
        db.createQuery(
                "from JobFile where jobId = :job and site = :site and path = :path", JobFile.class)
            .setParameter("job", held.job().id)
            .setParameter("site", held.part().site)
            .setParameter("path", path)
            .getSingleResultOrNull();
    return new Slot(held.job(), held.part(), path, Optional.ofNullable(previous));
  }

  private void fill(Slot slot, Blob blob, boolean executable) {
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
    }
  }
}
