package io.gridspan.agents.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.host.Background;
import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.agents.supervisor.Supervisor;
import io.gridspan.core.agent.Report;
import io.gridspan.core.proxy.ProxySettings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * Starts supervisors, and keeps one in reserve that has Java's start behind it. One that has served
 * a short part without fault serves the next, since starting another takes a second of a processor.
 */
final class Supervisors {
  private static final int MAX_SPARES = 2;

  /** A short part brings its supervisor back by then, and a new one would only slow it. */
  private static final long REFILL_DELAY_MS = 4000;

  /** A gateway that has worked for long holds on to much memory. */
  private static final Duration SHORT_PART = Duration.ofMinutes(1);

  private static final int MAX_PARTS = 100;

  /**
   * With --fork the supervisor is nobody's descendant and in a session of its own, so nothing that
   * ends the agent reaches it. Java closes the input of a child that exits, so cat stays as the
   * child. It exits if it is given a line for a supervisor that has died.
   */
  private static final String DETACH = "cat | setsid --fork \"$@\"";

  /** The pipe to a supervisor, which exits when it has no part and the pipe is closed. */
  static final class Line {
    private final Process pipe;
    private int parts;
    private long offeredNs;

    private Line(Process pipe) {
      this.pipe = pipe;
    }

    /** False if the supervisor is known to be dead. */
    boolean isOpen() {
      return pipe.isAlive();
    }

    void close() {
      try {
        pipe.getOutputStream().close();
      } catch (IOException alreadyGone) {
        // Which is all that was wanted.
      }
    }

    private void send(PartFolder folder) {
      parts++;
      offeredNs = System.nanoTime();
      try {
        pipe.getOutputStream().write((folder.path() + "\n").getBytes(UTF_8));
        pipe.getOutputStream().flush();
      } catch (IOException e) {
        pipe.destroy();
      }
    }
  }

  private final Path log;
  private final Deque<Line> spares = new ArrayDeque<>();

  Supervisors(Path log) {
    this.log = log;
  }

  /** Whether the supervisor has taken the part shows in the part's seat. */
  synchronized Line offer(PartFolder folder) throws IOException {
    Line line = spares.isEmpty() ? start() : spares.pop();
    line.send(folder);
    Background.call(
        "spare",
        () -> {
          Thread.sleep(REFILL_DELAY_MS);
          return refill();
        });
    return line;
  }

  /** The supervisor's part has ended. */
  synchronized void takeBack(Line line, Report.Ending ending) {
    boolean fit =
        ending.cause() == Report.Cause.SUCCEEDED
            && line.parts < MAX_PARTS
            && System.nanoTime() - line.offeredNs < SHORT_PART.toNanos();
    if (fit && spares.size() < MAX_SPARES) {
      spares.push(line);
    } else {
      line.close();
    }
  }

  /** Starts a spare if there is none. */
  synchronized boolean refill() throws IOException {
    return spares.isEmpty() && spares.add(start());
  }

  private Line start() throws IOException {
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", DETACH, "gridspan"));
    String kit = System.getProperty("gridspan.kit");
    command.addAll(
        kit != null
            ? List.of(kit + "/gridspan", "supervise")
            : List.of(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                Supervisor.class.getName()));
    // The supervisor leaves these out again for all that it starts.
    Map<String, String> environment = SiteEnvironment.inherited();
    environment.putAll(ProxySettings.handedOn(System.getenv()));
    return new Line(
        Finished.builder(command, environment)
            .directory(log.resolveSibling("").toFile())
            .redirectInput(ProcessBuilder.Redirect.PIPE)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start());
  }
}
