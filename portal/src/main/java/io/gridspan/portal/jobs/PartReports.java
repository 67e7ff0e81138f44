package io.gridspan.portal.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.OutputKind;
import io.gridspan.portal.sites.SiteAgent;
import java.util.UUID;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Takes what a site says about its part. */
@Component
class PartReports {
  private final JobRows rows;
  private final Traffic traffic;
  private final Lifecycle lifecycle;
  private final JobLogs logs;

  PartReports(JobRows rows, Traffic traffic, Lifecycle lifecycle, JobLogs logs) {
    this.rows = rows;
    this.traffic = traffic;
    this.lifecycle = lifecycle;
    this.logs = logs;
  }

  @Transactional
  void accept(SiteAgent agent, UUID id, Report report) {
    JobRows.Held held = rows.lockClaimed(agent, id);
    Job job = held.job();
    Part part = held.part();
    if (part.state == PartState.ENDED || report.state().compareTo(part.state) < 0) {
      return;
    }
    if (!part.hasReached(PartState.COLLECTING) && !part.isMachine()) {
      traffic.record(job, part, report);
    }
    boolean moved = report.state() != part.state;
    boolean hasRun = part.hasReached(PartState.RUNNING);
    part.state = report.state();
    part.detail = report.detail();
    if (!report.batchJob().isEmpty()) {
      part.batchJob = report.batchJob();
    }
    if (report.port() != 0) {
      part.port = report.port();
    }
    if (report.ending() != null && part.isMachine()) {
      judgeMachine(job, part, report.ending(), hasRun);
    } else if (report.ending() != null) {
      judge(job, part, report.ending());
    }
    if (moved) {
      lifecycle.advance(job);
    }
  }

  /** However it has ended, its job goes on. */
  private void judgeMachine(Job job, Part machine, Report.Ending ending, boolean hasRun) {
    machine.detail = ending.message();
    machine.failed =
        ending.cause() != Report.Cause.SUCCEEDED && ending.cause() != Report.Cause.STOPPED;
    // Of a machine that was attached, the job's gateway tells.
    if (machine.failed && !hasRun) {
      String line =
          "gridspan: the job goes on without site %s: %s\n"
              .formatted(machine.site, ending.message());
      logs.add(job, machine.site, OutputKind.STDERR, line.getBytes(UTF_8));
    }
  }

  private static void judge(Job job, Part part, Report.Ending ending) {
    if (!ending.message().isEmpty()) {
      part.detail = ending.message();
    }
    if (ending.cause() == Report.Cause.SUCCEEDED && job.started != null) {
      // Such as results that did not fit in the quota.
      if (job.verdict == null && !ending.message().isEmpty()) {
        job.detail = about(part, ending.message());
      }
      return;
    }
    Verdict verdict =
        switch (ending.cause()) {
          case FAILED -> Verdict.FAILED;
          case BUILD_FAILED -> Verdict.BUILD_FAILED;
          case TIMED_OUT -> Verdict.TIMED_OUT;
          case LOST -> Verdict.LOST;
          case STOPPED, SUCCEEDED -> Verdict.STOPPED;
        };
    int status = ending.status() == 0 ? 1 : ending.status();
    String message = ending.message().isEmpty() ? "exit status " + status : ending.message();
    job.condemn(verdict, status, about(part, message));
  }

  private static String about(Part part, String message) {
    return Pattern.compile("\\bsite \\S").matcher(message).find()
        ? message
        : "site " + part.site + ": " + message;
  }
}
