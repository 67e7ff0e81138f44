package io.gridspan.agents.spool;

import io.gridspan.agents.host.Clip;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes endings and last reports that the portal will take, whatever text goes into them. */
public final class Endings {
  /** As after SIGTERM. */
  private static final int STOPPED_STATUS = 143;

  /** As that of timeout(1). */
  public static final int TIMED_OUT_STATUS = 124;

  private Endings() {}

  public static Report.Ending of(Report.Cause cause, int status, String message) {
    return new Report.Ending(cause, status, Clip.start(message, Report.MAX_TEXT));
  }

  public static Report.Ending failed(String message) {
    return of(Report.Cause.FAILED, 1, message);
  }

  public static Report.Ending timedOut(String message) {
    return of(Report.Cause.TIMED_OUT, TIMED_OUT_STATUS, message);
  }

  public static Report.Ending stopped(@Nullable String reason) {
    return of(
        Report.Cause.STOPPED,
        STOPPED_STATUS,
        reason == null || reason.isEmpty() ? "the job was stopped" : reason);
  }

  public static Report.Ending lost(String message) {
    return of(Report.Cause.LOST, 1, message);
  }

  /** Keeps the batch job, its state and the totals of the last report, if there was one. */
  public static Report collecting(Optional<Report> last, Report.Ending ending) {
    return new Report(
        PartState.COLLECTING,
        last.filter(report -> !report.batchJob().isEmpty() && ending.cause() != Report.Cause.LOST)
            .map(Report::detail)
            .orElse(""),
        last.map(Report::batchJob).orElse(""),
        0,
        last.map(Report::links).orElse(List.of()),
        ending);
  }
}
