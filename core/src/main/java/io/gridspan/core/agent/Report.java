package io.gridspan.core.agent;

import io.gridspan.core.Texts;
import io.gridspan.core.job.LinkStats;
import io.gridspan.core.job.Sites;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that there is to say about a part now. Sending it twice does no harm.
 *
 * @param detail a line for the user, such as Slurm's own state and reason
 * @param batchJob Slurm's id for it, if any
 * @param port from READY on: where its gateway listens for other sites, or 0
 * @param links the totals so far of what this site has sent to each other
 * @param ending from COLLECTING on
 */
public record Report(
    PartState state,
    String detail,
    String batchJob,
    int port,
    List<LinkStats> links,
    @Nullable Ending ending) {
  public static final int MAX_TEXT = 8000;

  public Report {
    Texts.require(state != null && state != PartState.QUEUED, "a report needs a state");
    detail = Texts.lines(detail, "the detail", MAX_TEXT);
    batchJob = Texts.line(batchJob, "the batch job", 100);
    Texts.number(port, "the port", 0, 65_535);
    links = Texts.list(links, "the list of links", 2 * Sites.MAX_SITES);
    Texts.require(
        (ending != null) == (state.compareTo(PartState.COLLECTING) >= 0),
        "a report has an ending from COLLECTING on, and not before");
  }

  /** Why a part ended. */
  public enum Cause {
    SUCCEEDED,
    FAILED,
    BUILD_FAILED,
    TIMED_OUT,
    /** By the portal's order. */
    STOPPED,
    /** Its supervisor or its files vanished, as when the site's machine restarted. */
    LOST
  }

  /**
   * How a part ended.
   *
   * @param status the exit status; not 0 unless it succeeded
   * @param message for the user; empty if there is nothing to tell
   */
  public record Ending(Cause cause, int status, String message) {
    public Ending {
      Texts.require(cause != null, "an ending needs a cause");
      Texts.number(status, "the exit status", 0, 255);
      message = Texts.lines(message, "the message", MAX_TEXT);
    }
  }
}
