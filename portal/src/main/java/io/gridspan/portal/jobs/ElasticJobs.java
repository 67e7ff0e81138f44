package io.gridspan.portal.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobState;
import io.gridspan.core.job.JobKey;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.People;
import io.gridspan.portal.store.BlobStore;
import jakarta.persistence.EntityManager;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What the portal's dealings with guests may know of jobs. */
@Service
@Transactional
public class ElasticJobs {
  private final EntityManager db;
  private final JobRows rows;
  private final People people;
  private final BlobStore store;

  ElasticJobs(EntityManager db, JobRows rows, People people, BlobStore store) {
    this.db = db;
    this.rows = rows;
    this.people = people;
    this.store = store;
  }

  /** Published inside the transaction that makes an elastic job. */
  public record Submitted(long job) {}

  /**
   * A job as a guest may see it.
   *
   * @param live it is running, and is not being stopped
   */
  public record Summary(long id, String name, String owner, JobState state, boolean live) {}

  /** Refuses a job that is not the caller's, takes no guests, or has ended. */
  public void require(Caller caller, long id) {
    check(rows.visible(caller, id));
  }

  /** As {@link #require}, and holds the job's lock for the rest of the transaction. */
  public void lock(Caller caller, long id) {
    check(rows.lockVisible(caller, id));
  }

  public Summary summary(long id) {
    Job job = find(id);
    boolean live = job.state == JobState.RUNNING && job.verdict == null;
    return new Summary(id, job.name, people.get(job.ownerId).name(), job.state, live);
  }

  public Path module(long id) {
    String sha256 = unfinished(id).moduleSha256;
    if (sha256 == null) {
      throw Refusal.conflict("job " + id + " has not been built yet");
    }
    return store.path(sha256);
  }

  /** Counts in the order of {@link JobRows#inputs}. */
  public Path input(long id, int index) {
    unfinished(id);
    List<String> found =
        index < 0
            ? List.of()
            : db.createQuery(
                    "select sha256 from JobFile where jobId = :job and site = '' order by id",
                    String.class)
                .setParameter("job", id)
                .setFirstResult(index)
                .setMaxResults(1)
                .getResultList();
    if (found.isEmpty()) {
      throw Refusal.missing("input " + index + " in job " + id);
    }
    return store.path(found.get(0));
  }

  /** Whether this is the secret that the first site of an unfinished elastic job was given. */
  public boolean isSecretOf(long id, String secret) {
    Job job = db.find(Job.class, id);
    return job != null
        && job.elastic
        && job.jobKey != null
        && MessageDigest.isEqual(secret(job.jobKey).getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  public Set<Long> unfinishedAmong(Collection<Long> ids) {
    return Set.copyOf(
        db.createQuery("select id from Job where id in :ids and ended is null", Long.class)
            .setParameter("ids", ids)
            .getResultList());
  }

  static Task.@Nullable Guests guests(Job job, String key, Part part) {
    int patience = job.request().guestPatienceSeconds();
    return job.elastic
        ? new Task.Guests(
            part.place == 0 ? secret(key) : "",
            patience == 0 ? JobRequest.DEFAULT_GUEST_PATIENCE_SECONDS : patience)
        : null;
  }

  private static String secret(String key) {
    return "gsg_" + HexFormat.of().formatHex(JobKey.parse(key).sign("guests", new byte[0]));
  }

  private Job find(long id) {
    return Optional.ofNullable(db.find(Job.class, id))
        .orElseThrow(() -> Refusal.missing("job " + id));
  }

  private Job unfinished(long id) {
    Job job = find(id);
    if (job.ended != null) {
      throw new Refusal(HttpStatus.GONE, "job " + id + " has ended");
    }
    return job;
  }

  private static void check(Job job) {
    if (!job.elastic) {
      throw Refusal.conflict(
          "job " + job.id + " is not elastic, so it takes no guests; submit it with --elastic");
    }
    if (job.machinesOnly) {
      throw Refusal.conflict(
          "job " + job.id + " takes machines only, so it has no guests and no invitation");
    }
    if (job.ended != null) {
      throw Refusal.conflict("job " + job.id + " has ended, so it takes no guests");
    }
  }
}
