package io.gridspan.agents.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.Processes;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.agents.supervisor.Supervisor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Starts supervisors, and keeps some in reserve that have got Java's start behind them. */
final class Supervisors {
  /** Two, so that a job that comes while one is being replaced still finds one. */
  private static final int SPARES = 2;

  /** A new spare would take the processors from the job that has just used up the last. */
  private static final long REFILL_DELAY_MS = 700;

  /**
   * With --fork the supervisor is nobody's descendant and in a session of its own, so nothing that
   * ends the agent reaches it. Java closes the input of a child that exits, so head keeps the pipe
   * until it has passed the line on, and fails if the supervisor has died meanwhile.
   */
  private static final String DETACH = "set -o pipefail; head -n 1 | setsid --fork \"$@\"";

  private final Path log;
  private final Deque<Process> spares = new ArrayDeque<>();

  Supervisors(Path log) {
    this.log = log;
  }

  /** Whether one has taken the part shows in the part's seat. */
  void offer(PartFolder folder) throws IOException, InterruptedException {
    try {
      for (Process spare; (spare = takeSpare()) != null; ) {
        if (handOver(spare, folder)) {
          return;
        }
      }
      handOver(start(), folder);
    } finally {
      Background.call(
          "spares",
          () -> {
            Thread.sleep(REFILL_DELAY_MS);
            return refill();
          });
    }
  }

  /** Adds a spare unless there are enough. */
  synchronized boolean refill() throws IOException {
    return spares.size() < SPARES && spares.add(start());
  }

  private synchronized @Nullable Process takeSpare() {
    return spares.poll();
  }

  private static boolean handOver(Process supervisor, PartFolder folder)
      throws InterruptedException {
    try (OutputStream in = supervisor.getOutputStream()) {
      in.write((folder.path() + "\n").getBytes(UTF_8));
    } catch (IOException dead) {
      return false;
    }
    return supervisor.waitFor() == 0;
  }

  private Process start() throws IOException {
    List<String> command = new ArrayList<>(List.of("bash", "-c", DETACH, "gridspan"));
    String kit = System.getProperty("gridspan.kit");
    command.addAll(
        kit != null
            ? List.of(kit + "/gridspan", "supervise")
            : List.of(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                Supervisor.class.getName()));
    Map<String, String> environment = SiteEnvironment.inherited();
    // The agent's own, if it was started by a job.
    environment.remove(Processes.PART_VARIABLE);
    return Finished.builder(command, environment)
        .redirectInput(ProcessBuilder.Redirect.PIPE)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
        .start();
  }
}
