package io.gridspan.agents.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.host.Processes;
import io.gridspan.agents.spool.Assignment;
import io.gridspan.agents.spool.Endings;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.agents.spool.Spool;
import io.gridspan.core.FileErrors;
import io.gridspan.core.ProcessTrees;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.launch.LaunchException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Future;

/**
 * The supervisor's process. It starts before there is a part, so that no job waits for Java, and
 * reads the paths of its parts' folders from standard input, one after the other.
 */
public final class Supervisor {
  private static final long WARM_UP_MS = 10_000;

  private final PartFolder folder;
  private final Reporter reporter;

  private Supervisor(PartFolder folder) {
    this.folder = folder;
    this.reporter = new Reporter(folder);
  }

  public static void main(String[] arguments) {
    int status = 1;
    try {
      Future<?> warmUp = Background.call("warm-up", WarmUp::run);
      BufferedReader agent = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line; (line = agent.readLine()) != null; ) {
        new Supervisor(new PartFolder(Path.of(line))).supervise();
      }
      // So that it leaves no files.
      Background.isDoneWithin(warmUp, WARM_UP_MS);
      status = 0;
    } catch (IOException | InterruptedException | RuntimeException e) {
      // The agent finds the part without an ending, and reports it as lost.
      System.err.println(Instant.now() + " a supervisor failed: " + e);
    } finally {
      System.exit(status);
    }
  }

  private void supervise() throws IOException, InterruptedException {
    if (!folder.seat().take()) {
      return;
    }
    Assignment assignment =
        folder
            .assignment()
            .read()
            .orElseThrow(() -> new IOException(folder.path() + " has no assignment"));
    Report.Ending ending;
    try (Spool spool = new Spool(folder, assignment.task().maxOutputBytes());
        Watch watch = new Watch(folder)) {
      try {
        ending = run(new Part(folder, assignment, spool, reporter, watch));
      } finally {
        ProcessHandle.current().children().forEach(ProcessTrees::kill);
        Processes.killAllOf(folder.id());
      }
    }
    reporter.end(ending);
  }

  private static Report.Ending run(Part part) throws InterruptedException {
    try {
      return new Execution(part, new Preparation(part).prepare()).run();
    } catch (EndedEarly e) {
      return e.ending();
    } catch (LaunchException e) {
      Outcome outcome = e.toOutcome(part.task().site());
      return Endings.of(Report.Cause.FAILED, outcome.status(), outcome.message());
    } catch (IOException e) {
      return Endings.failed("site " + part.task().site() + ": " + FileErrors.describe(e));
    } catch (IllegalArgumentException e) {
      return Endings.failed("site " + part.task().site() + ": " + e.getMessage());
    }
  }
}
