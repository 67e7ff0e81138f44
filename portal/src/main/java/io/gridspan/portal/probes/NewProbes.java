package io.gridspan.portal.probes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.probe.ProbeProgram;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.jobs.Submissions;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.sites.SiteService;
import io.gridspan.portal.sites.SiteView;
import io.gridspan.portal.store.Uploads;
import jakarta.persistence.EntityManager;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Submits the probe's program as a job of the caller's. */
@Service
public class NewProbes {
  /** Every path has some repetitions, however little time there is. */
  private static final int SPARE_SECONDS_PER_PATH = 20;

  private static final int SPARE_SECONDS = 120;

  private final EntityManager db;
  private final TransactionTemplate transaction;
  private final SiteService sites;
  private final Uploads uploads;
  private final Submissions submissions;

  NewProbes(
      EntityManager db,
      TransactionTemplate transaction,
      SiteService sites,
      Uploads uploads,
      Submissions submissions) {
    this.db = db;
    this.transaction = transaction;
    this.sites = sites;
    this.uploads = uploads;
    this.submissions = submissions;
  }

  /** Returns the id of the probe, which is that of its job. */
  public long start(Caller caller, ProbeRequest request) {
    caller.requireComputing();
    JobRequest job = jobFor(caller, request);
    List<JobRequest.FileRequest> files = new ArrayList<>();
    ProbeRow row = new ProbeRow();
    try {
      upload(caller, files);
      row.id = submissions.submit(caller, job.withFiles(files), null);
    } catch (Refusal | IllegalArgumentException e) {
      uploads.remove(caller, files.stream().map(JobRequest.FileRequest::upload).toList());
      throw e;
    }
    transaction.executeWithoutResult(status -> db.persist(row));
    return row.id;
  }

  private JobRequest jobFor(Caller caller, ProbeRequest request) {
    int count = request.sites().size();
    int timeLimit =
        2 * request.seconds() + SPARE_SECONDS + SPARE_SECONDS_PER_PATH * count * (count + 1) / 2;
    List<Site> chosen = new ArrayList<>();
    for (JobRequest.SiteRequest share : request.sites()) {
      SiteView site = sites.get(caller, share.site());
      if (site.obstacle().isEmpty() && !site.online()) {
        throw Refusal.conflict("site " + site.name() + " is offline; start its agent");
      }
      chosen.add(new Site(site.name(), share.ranks()));
      int longest = site.limits().seconds();
      timeLimit = longest > 0 ? Math.min(timeLimit, longest) : timeLimit;
    }
    Sites grid = new Sites(chosen);
    ProbeProgram.check(grid, request.seconds());
    return new JobRequest(
        "Probe",
        request.sites(),
        List.of(),
        "",
        ProbeProgram.arguments(grid, request.seconds(), grid.name(0), List.of()),
        Map.of(),
        "-std=gnu11",
        "",
        timeLimit,
        0,
        /* uncompressed= */ true,
        JobRequest.Mail.NEVER,
        false,
        false,
        0,
        false,
        request.viaRelay(),
        "");
  }

  /** Adds each file as it arrives, so that the caller can take back a part. */
  private void upload(Caller caller, List<JobRequest.FileRequest> files) {
    try {
      for (Map.Entry<String, String> source : ProbeProgram.sources().entrySet()) {
        byte[] text = source.getValue().getBytes(UTF_8);
        long upload = uploads.receive(caller, new ByteArrayInputStream(text), text.length).id();
        files.add(new JobRequest.FileRequest(upload, source.getKey(), false, false));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
