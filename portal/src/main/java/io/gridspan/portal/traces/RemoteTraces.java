package io.gridspan.portal.traces;

import io.gridspan.core.api.TraceView;
import io.gridspan.core.trace.Progress;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.traces.remote.RemoteFiles;
import jakarta.persistence.EntityManager;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Holds a remote trace to the content that was indexed. Other content is never served under its id,
 * since figures, notes and segments would no longer fit it.
 */
@Service
public class RemoteTraces {
  private static final Logger LOG = LoggerFactory.getLogger(RemoteTraces.class);
  private static final Duration CHECK_EVERY = Duration.ofDays(1);

  private final EntityManager db;
  private final TransactionTemplate transaction;
  private final TraceRows rows;
  private final RemoteFiles files;
  private final Scratch scratch;

  RemoteTraces(
      EntityManager db,
      TransactionTemplate transaction,
      TraceRows rows,
      RemoteFiles files,
      Scratch scratch) {
    this.db = db;
    this.transaction = transaction;
    this.rows = rows;
    this.files = files;
    this.scratch = scratch;
  }

  /** Looks at the remote file now. What is wrong with it is then in the trace's view. */
  public TraceView check(Caller caller, long id) throws IOException {
    TraceRow trace = rows.changeable(caller, id);
    if (trace.url == null) {
      throw Refusal.conflict("trace " + id + " is stored here, and not on another server");
    }
    check(rows.ready(caller, id));
    return rows.visible(caller, id).view();
  }

  /**
   * If it has never been indexed, this copy of its row learns what the file is, and is not saved.
   */
  void fetch(TraceRow trace, Path copy, Progress progress) throws IOException {
    look(trace, "", copy, progress);
  }

  /** One trace a minute, which spares both the portal and the other servers. */
  @Scheduled(initialDelay = 60, fixedDelay = 60, timeUnit = TimeUnit.SECONDS)
  void checkOldest() throws IOException {
    List<TraceRow> due =
        db.createQuery(
                """
                from TraceRow where url is not null and state = READY and urlChecked < :limit
                order by urlChecked""",
                TraceRow.class)
            .setParameter("limit", Instant.now().minus(CHECK_EVERY))
            .setMaxResults(1)
            .getResultList();
    for (TraceRow trace : due) {
      // Even if this look fails at our end, the next is at another trace.
      record(trace, trace.urlProblem);
      check(trace);
    }
  }

  private void check(TraceRow trace) throws IOException {
    try (Scratch.Folder folder = scratch.folder()) {
      look(trace, trace.urlVersion, folder.path().resolve("copy"), Progress.IGNORED);
    } catch (Refusal recorded) {
      LOG.info("trace {}: {}", trace.id, recorded.getMessage());
    }
  }

  private void look(TraceRow trace, String known, Path copy, Progress progress) throws IOException {
    String url = Objects.requireNonNull(trace.url);
    Optional<RemoteFiles.Fetched> answer;
    try {
      answer = files.fetch(url, known, copy, progress);
      if (trace.digest != null
          && answer.isPresent()
          && !answer.get().sha256().equals(trace.digest)) {
        throw Refusal.conflict(
            RemoteFiles.shown(url)
                + " has changed since it was indexed; register it again as a new trace");
      }
    } catch (Refusal no) {
      if (trace.digest != null) {
        trace.urlVersion = "";
        record(trace, String.valueOf(no.getMessage()));
      }
      throw no;
    }
    answer.ifPresent(
        file -> {
          trace.digest = file.sha256();
          trace.bytes = file.size();
          trace.urlVersion = file.version();
        });
    record(trace, "");
  }

  private void record(TraceRow trace, String problem) {
    transaction.executeWithoutResult(
        status ->
            db.createQuery(
                    """
                    update TraceRow set urlChecked = :now, urlProblem = :problem, urlVersion = :version
                    where id = :id""")
                .setParameter("now", Instant.now())
                .setParameter("problem", Harvest.message(problem))
                .setParameter("version", trace.urlVersion)
                .setParameter("id", trace.id)
                .executeUpdate());
  }
}
