package io.gridspan.portal.store;

import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.Page;
import io.gridspan.core.api.UploadView;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.Quotas;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.TypedQuery;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Takes files ahead of the job that will use them, and forgets those that no job came for. */
@Service
public class Uploads {
  private static final Duration LIFE = Duration.ofHours(24);
  private static final int MAX_WAITING = 3 * JobRequest.MAX_FILES;

  private final EntityManager db;
  private final TransactionTemplate transaction;
  private final BlobStore store;
  private final Intake intake;
  private final Quotas quotas;

  Uploads(
      EntityManager db,
      TransactionTemplate transaction,
      BlobStore store,
      Intake intake,
      Quotas quotas) {
    this.db = db;
    this.transaction = transaction;
    this.store = store;
    this.intake = intake;
    this.quotas = quotas;
  }

  /** The size is negative if the sender has not told it. */
  public UploadView receive(Caller caller, InputStream in, long announced) throws IOException {
    caller.requireComputing();
    long waiting =
        db.createQuery("select count(*) from Upload where ownerId = :owner", Long.class)
            .setParameter("owner", caller.id())
            .getSingleResult();
    if (waiting >= MAX_WAITING) {
      throw Refusal.tooLarge(MAX_WAITING + " of your uploads await a job; use or delete some");
    }
    try (BlobStore.Batch batch = store.batch();
        Intake.Meter meter = intake.open(caller.id(), announced, 0)) {
      Upload upload = new Upload(caller.id(), batch.put(in, meter));
      transaction.executeWithoutResult(
          status -> {
            quotas.charge(caller.id(), upload.size);
            db.persist(upload);
          });
      return upload.view();
    }
  }

  public Page<UploadView> list(Caller caller, Paging paging) {
    TypedQuery<Upload> query =
        db.createQuery(
            "from Upload where ownerId = :owner and id > :cursor order by id", Upload.class);
    return Paging.map(
        paging.ascending(query.setParameter("owner", caller.id()), upload -> upload.id),
        Upload::view);
  }

  public Blob get(Caller caller, long id) {
    Upload upload = db.find(Upload.class, id);
    if (upload == null || upload.ownerId != caller.id()) {
      throw gone(id);
    }
    return new Blob(upload.sha256, upload.size);
  }

  /** Frees their share of the quota. A job that has taken their bytes keeps them. */
  @Transactional
  public void remove(Caller caller, Collection<Long> ids) {
    List<Upload> found =
        db.createQuery(
                "from Upload where ownerId = :owner and id in :ids order by id", Upload.class)
            .setParameter("owner", caller.id())
            .setParameter("ids", ids)
            .setLockMode(LockModeType.PESSIMISTIC_WRITE)
            .getResultList();
    Set<Long> missing = new TreeSet<>(ids);
    found.forEach(upload -> missing.remove(upload.id));
    if (!missing.isEmpty()) {
      throw gone(missing.iterator().next());
    }
    discard(found);
  }

  @Scheduled(initialDelay = 5, fixedDelay = 600, timeUnit = TimeUnit.SECONDS)
  @Transactional
  void expire() {
    discard(
        db.createQuery("from Upload where created < :limit order by id", Upload.class)
            .setParameter("limit", Instant.now().minus(LIFE))
            .setLockMode(LockModeType.PESSIMISTIC_WRITE)
            .getResultList());
  }

  private void discard(List<Upload> uploads) {
    Map<Long, Long> freed = new TreeMap<>();
    for (Upload upload : uploads) {
      freed.merge(upload.ownerId, upload.size, Long::sum);
      db.remove(upload);
    }
    freed.forEach((owner, bytes) -> quotas.adjust(owner, -bytes));
    store.release(uploads.stream().map(upload -> upload.sha256).toList());
  }

  private static Refusal gone(long id) {
    return Refusal.missing(
        "upload " + id + "; an upload serves one job and lasts a day, so send the file again");
  }
}
