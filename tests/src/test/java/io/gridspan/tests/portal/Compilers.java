package io.gridspan.tests.portal;

import static org.assertj.core.api.Assertions.assertThat;

import io.gridspan.core.ProcessId;
import io.gridspan.tests.support.Await;
import io.gridspan.tests.support.Workspace;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.Optional;

/** The portal's builds for portable nodes, which a test holds still to have the time it needs. */
final class Compilers {
  private Compilers() {}

  /** Waits for the job's build to start, and stops its process. */
  static ProcessId freeze(Workspace here, Portal portal, long job) {
    ProcessId[] found = new ProcessId[1];
    assertThat(
            Await.until(
                Duration.ofSeconds(60), () -> (found[0] = of(portal, job).orElse(null)) != null))
        .as("the build of job %d starts", job)
        .isTrue();
    signal(here, found[0], "STOP");
    here.atEnd(() -> found[0].handle().ifPresent(ProcessHandle::destroyForcibly));
    return found[0];
  }

  static void signal(Workspace here, ProcessId process, String signal) {
    here.command("kill", "-" + signal, process.pid()).run().succeeded();
  }

  static Optional<ProcessId> of(Portal portal, long job) {
    try (DirectoryStream<Path> folders =
        Files.newDirectoryStream(portal.file("portable/builds"), job + "-*")) {
      Iterator<Path> found = folders.iterator();
      return found.hasNext()
          ? ProcessId.parse(Files.readString(found.next().resolve("process")))
          : Optional.empty();
    } catch (IOException notYet) {
      return Optional.empty();
    }
  }
}
