package io.gridspan.portal.probes;

import io.gridspan.core.Texts;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.Page;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.jobs.Jobs;
import io.gridspan.portal.people.Caller;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Lists and shows probes. Lists hold the caller's own; one probe is open to whom its job is. */
@Service
@Transactional
public class Probes {
  private static final String OWN = " join Job j on j.id = p.id where j.ownerId = :owner";

  private final EntityManager db;
  private final Jobs jobs;
  private final Findings findings;

  Probes(EntityManager db, Jobs jobs, Findings findings) {
    this.db = db;
    this.jobs = jobs;
    this.findings = findings;
  }

  /**
   * A line of the list of probes.
   *
   * @param sites as in "a:2 b:4"
   */
  public record ProbeLine(long id, String sites, JobState state, Instant submitted) {}

  /**
   * A probe in full. Its id, state and detail are those of its job.
   *
   * @param result once it has succeeded or failed
   */
  public record ProbeView(
      long id, JobState state, String detail, Instant submitted, @Nullable ProbeResult result) {}

  /** What one probe has found of the path between two sites. */
  public record PathSample(
      long probe,
      Instant taken,
      double latencySeconds,
      double secondsPerByte,
      double streamBytesPerSecond) {}

  /** The newest first. */
  public Page<ProbeLine> list(Caller caller, Paging paging) {
    return lines(caller, "", paging);
  }

  /** The same, but only those for which {@link #result} has measurements. */
  public Page<ProbeLine> measured(Caller caller, Paging paging) {
    catchUp(caller);
    return lines(caller, " and exists (select 1 from PathRow r where r.probeId = p.id)", paging);
  }

  public ProbeView get(Caller caller, long id) {
    ProbeRow row = db.find(ProbeRow.class, id);
    JobView job = row == null ? null : visibleJob(caller, id);
    if (row == null || job == null) {
      throw Refusal.missing("probe " + id);
    }
    return new ProbeView(
        id, job.state(), job.detail(), job.submitted(), resultOf(caller, job, row));
  }

  /** Refuses a probe that has measured nothing. */
  public ProbeResult result(Caller caller, long id) {
    ProbeView probe = get(caller, id);
    ProbeResult result = probe.result();
    if (result == null || result.failedHop().isPresent()) {
      String state = result == null ? probe.state().name().toLowerCase(Locale.ROOT) : "failed";
      throw Refusal.conflict("probe " + id + " has no measurements; its state is " + state);
    }
    return result;
  }

  /** Between two sites in either order, or within one that is named twice. The newest first. */
  public Page<PathSample> history(Caller caller, String from, String to, Paging paging) {
    catchUp(caller);
    List<String> ends =
        PathRow.inOrder(
            Texts.line(from, "a site's name", 100), Texts.line(to, "a site's name", 100));
    return paging.descending(
        db.createQuery(
                "select p.id, coalesce(j.started, j.submitted), r.latencySeconds, r.secondsPerByte,"
                    + " r.streamBytesPerSecond from PathRow r join ProbeRow p on p.id = r.probeId"
                    + OWN
                    + " and r.one = :one and r.other = :other and p.id < :cursor order by p.id desc",
                PathSample.class)
            .setParameter("owner", caller.id())
            .setParameter("one", ends.get(0))
            .setParameter("other", ends.get(1)),
        PathSample::probe);
  }

  private Page<ProbeLine> lines(Caller caller, String condition, Paging paging) {
    return paging.descending(
        db.createQuery(
                "select p.id, j.sites, j.state, j.submitted from ProbeRow p"
                    + OWN
                    + condition
                    + " and p.id < :cursor order by p.id desc",
                ProbeLine.class)
            .setParameter("owner", caller.id()),
        ProbeLine::id);
  }

  private @Nullable JobView visibleJob(Caller caller, long id) {
    try {
      return jobs.get(caller, id);
    } catch (Refusal refusal) {
      if (refusal.status() == HttpStatus.NOT_FOUND) {
        return null;
      }
      throw refusal;
    }
  }

  /** Stores the results of the probes that nobody has looked at since they ended. */
  private void catchUp(Caller caller) {
    db.createQuery(
            "select p.id from ProbeRow p"
                + OWN
                + " and p.resultJson is null and j.state = SUCCEEDED order by p.id",
            Long.class)
        .setParameter("owner", caller.id())
        .getResultList()
        .forEach(id -> get(caller, id));
  }

  private @Nullable ProbeResult resultOf(Caller caller, JobView job, ProbeRow row) {
    if (row.resultJson == null && job.state() == JobState.SUCCEEDED) {
      // Another request may be storing it just now.
      db.refresh(row, LockModeType.PESSIMISTIC_WRITE);
    }
    if (row.resultJson != null) {
      return StoredJson.read(row.resultJson, ProbeResult.class);
    }
    Optional<ProbeResult> found = findings.of(caller, job);
    if (found.isPresent() && job.state() == JobState.SUCCEEDED) {
      row.resultJson = StoredJson.write(found.get());
      found.get().paths().forEach(path -> db.persist(new PathRow(row.id, path)));
    }
    return found.orElse(null);
  }
}
