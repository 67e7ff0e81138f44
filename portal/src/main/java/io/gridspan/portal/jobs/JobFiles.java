package io.gridspan.portal.jobs;

import io.gridspan.core.Texts;
import io.gridspan.core.api.FileView;
import io.gridspan.core.api.Page;
import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Preview;
import io.gridspan.portal.common.Attachments;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.sites.SiteAgent;
import io.gridspan.portal.store.BlobStore;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.springframework.stereotype.Service;

/** Hands out a job's inputs and results. */
@Service
public class JobFiles {
  private final EntityManager db;
  private final JobRows rows;
  private final BlobStore store;

  JobFiles(EntityManager db, JobRows rows, BlobStore store) {
    this.db = db;
    this.rows = rows;
    this.store = store;
  }

  public Page<FileView> inputs(Caller caller, long job, Paging paging) {
    return list(rows.visible(caller, job), "site = ''", paging);
  }

  public Page<FileView> results(Caller caller, long job, Paging paging) {
    return list(rows.visible(caller, job), "site <> ''", paging);
  }

  /** The preview.png of rank 0's site, as it is now. */
  public Optional<FileView> preview(Caller caller, long job) {
    Placement ranks = rows.visible(caller, job).request().ranks();
    return db
        .createQuery(
            """
            select f from Part p join JobFile f on f.jobId = p.jobId and f.site = p.site
            where p.jobId = :job and p.place = :place and f.path = :path and f.size <= :most""",
            JobFile.class)
        .setParameter("job", job)
        .setParameter("place", ranks.siteOf(0))
        .setParameter("path", Preview.PATH)
        .setParameter("most", (long) Preview.MAX_BYTES)
        .getResultList()
        .stream()
        .findFirst()
        .map(JobFile::view);
  }

  public InputStream openPreview(Caller caller, long job) throws IOException {
    for (int attempt = 1; ; attempt++) {
      FileView file =
          preview(caller, job).orElseThrow(() -> Refusal.missing(Preview.PATH + " in job " + job));
      try {
        return Files.newInputStream(content(file));
      } catch (NoSuchFileException justReplaced) {
        if (attempt == 3) {
          throw justReplaced;
        }
      }
    }
  }

  public FileView get(Caller caller, long job, long id) {
    rows.visible(caller, job);
    JobFile file = db.find(JobFile.class, id);
    if (file == null || file.jobId != job) {
      throw Refusal.missing("file " + id + " in job " + job);
    }
    return file.view();
  }

  Path input(SiteAgent agent, UUID part, String sha256) {
    long uses =
        db.createQuery(
                """
                select count(*) from Part p join JobFile f on f.jobId = p.jobId
                where p.id = :part and p.siteId = :site and p.claim is not null
                  and f.site = '' and f.sha256 = :sha256""",
                Long.class)
            .setParameter("part", part)
            .setParameter("site", agent.siteId())
            .setParameter("sha256", Texts.line(sha256, "the digest", 64))
            .getSingleResult();
    if (uses == 0) {
      throw Refusal.missing("input " + sha256 + " of part " + part);
    }
    return store.path(sha256);
  }

  public Path content(FileView file) {
    return store.path(file.sha256());
  }

  public void zipResults(Caller caller, long id, Attachments.Start answer) throws IOException {
    Job job = rows.visible(caller, id);
    // Not closed after a failure, which would make a broken archive look whole.
    ZipArchiveOutputStream zip = new ZipArchiveOutputStream(answer.open());
    zip.setLevel(Deflater.BEST_SPEED);
    Long cursor = 0L;
    while (cursor != null) {
      Page<FileView> page = list(job, "site <> ''", new Paging(cursor, Paging.MAX_LIMIT));
      for (FileView file : page.items()) {
        ZipArchiveEntry entry = new ZipArchiveEntry(file.path());
        entry.setSize(file.size());
        entry.setUnixMode(file.executable() ? 0100755 : 0100644);
        entry.setTime(Objects.requireNonNullElse(job.ended, Instant.now()).toEpochMilli());
        zip.putArchiveEntry(entry);
        Files.copy(content(file), zip);
        zip.closeArchiveEntry();
      }
      cursor = page.next();
    }
    zip.close();
  }

  private Page<FileView> list(Job job, String which, Paging paging) {
    TypedQuery<JobFile> query =
        db.createQuery(
            "from JobFile where jobId = :job and " + which + " and id > :cursor order by id",
            JobFile.class);
    return Paging.map(
        paging.ascending(query.setParameter("job", job.id), file -> file.id), JobFile::view);
  }
}
