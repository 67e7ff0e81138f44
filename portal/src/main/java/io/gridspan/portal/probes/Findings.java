package io.gridspan.portal.probes;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.OutputPage;
import io.gridspan.core.job.OutputKind;
import io.gridspan.core.job.Site;
import io.gridspan.core.job.Sites;
import io.gridspan.core.probe.Diagnosis;
import io.gridspan.core.probe.Evaluation;
import io.gridspan.core.probe.Hop;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.portal.jobs.JobLogs;
import io.gridspan.portal.people.Caller;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Works out what a probe's job has found. */
@Component
class Findings {
  /** Twice what 64 sites print. */
  private static final int MAX_OUTPUT_BYTES = 32 << 20;

  private final JobLogs logs;

  Findings(JobLogs logs) {
    this.logs = logs;
  }

  /** Empty while the job goes on, and if it was cancelled. */
  Optional<ProbeResult> of(Caller caller, JobView job) {
    Sites sites =
        new Sites(job.parts().stream().map(part -> new Site(part.site(), part.ranks())).toList());
    Instant taken = Objects.requireNonNullElse(job.started(), job.submitted());
    if (job.state() == JobState.FAILED) {
      return Optional.of(
          ProbeResult.failed(taken, List.of(Diagnosis.of(job.detail(), sites, List.of()))));
    }
    if (job.state() != JobState.SUCCEEDED
        || job.parts().stream().anyMatch(part -> part.state() != PartState.ENDED)) {
      return Optional.empty();
    }
    return Optional.of(
        Evaluation.of(sites, output(caller, job.id(), sites.name(0)), passed(sites), taken));
  }

  private String output(Caller caller, long job, String site) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    OutputPage page = logs.read(caller, job, 0);
    while (!page.pieces().isEmpty() && bytes.size() < MAX_OUTPUT_BYTES) {
      for (OutputPage.Piece piece : page.pieces()) {
        if (piece.stream() == OutputKind.STDOUT && piece.site().equals(site)) {
          bytes.writeBytes(Base64.getDecoder().decode(piece.base64()));
        }
      }
      page = logs.read(caller, job, page.next());
    }
    return bytes.toString(UTF_8);
  }

  /** What a job that has succeeded has been through. */
  private static List<Hop> passed(Sites sites) {
    List<Hop> hops = new ArrayList<>();
    for (int one = 0; one < sites.count(); one++) {
      for (String name : List.of(Hop.COMPILER, Hop.LAUNCHER, Hop.MPI, Hop.GATEWAY)) {
        hops.add(new Hop(sites.name(one), name, "", true, ""));
      }
      for (int other = 0; other < one; other++) {
        hops.add(new Hop(sites.name(other), Hop.LINK, sites.name(one), true, ""));
      }
    }
    return hops;
  }
}
