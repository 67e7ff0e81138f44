package io.gridspan.agents.client;

import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.api.OutputPage;
import io.gridspan.core.job.OutputKind;
import java.io.IOException;
import java.util.Base64;

/** Prints a job's log. It asks by offset, so a broken request neither loses nor repeats a byte. */
public final class JobLog {
  /** Short at first, since a job that stays in the queue is told why after an empty answer. */
  private static final int FIRST_WAIT_SECONDS = 5;

  private static final int WAIT_SECONDS = 25;

  private record Source(String site, OutputKind stream) {}

  private final JobApi api;
  private final long job;
  private final Terminal terminal;
  private final WholeLines<Source> lines;
  private long offset;
  private boolean started;
  private String lastReason = "";

  public JobLog(JobApi api, long job, Terminal terminal) {
    this.api = api;
    this.job = job;
    this.terminal = terminal;
    lines =
        new WholeLines<>(
            (source, bytes) -> terminal.show(source.site(), source.stream(), bytes),
            System::nanoTime);
  }

  /** Prints what the portal has now, even of a job that writes faster than this reads. */
  public void printSoFar() throws IOException {
    long end = api.job(job).outputBytes();
    while (offset < end) {
      if (printPage(0).pieces().isEmpty()) {
        break;
      }
    }
    lines.releaseAll();
  }

  /** Returns the job when it has ended and all is printed. */
  public JobView follow() throws IOException {
    int waitSeconds = FIRST_WAIT_SECONDS;
    while (true) {
      OutputPage page = printPage(lines.isHolding() ? 1 : waitSeconds);
      if (page.ended()) {
        lines.releaseAll();
        JobView view = api.followedJob(job);
        JobSummary.isWhole(view, terminal::say);
        return view;
      }
      lines.releaseOld();
      if (page.pieces().isEmpty()) {
        explainWait();
        waitSeconds = started || !lastReason.isEmpty() ? WAIT_SECONDS : waitSeconds;
      }
    }
  }

  private OutputPage printPage(int waitSeconds) throws IOException {
    OutputPage page = api.output(job, offset, waitSeconds);
    for (OutputPage.Piece piece : page.pieces()) {
      started |= piece.stream() != OutputKind.BUILD;
      lines.write(
          new Source(piece.site(), piece.stream()), Base64.getDecoder().decode(piece.base64()));
    }
    offset = page.next();
    return page;
  }

  private void explainWait() throws IOException {
    if (started) {
      return;
    }
    JobView view = api.followedJob(job);
    started = view.state() != JobState.QUEUED && view.state() != JobState.BUILDING;
    if (!started && !view.detail().isEmpty() && !view.detail().equals(lastReason)) {
      lastReason = view.detail();
      terminal.say("job " + job + " is " + view.state() + ": " + lastReason);
    }
  }
}
