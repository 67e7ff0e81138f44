package io.gridspan.agents.build;

import io.gridspan.core.agent.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Makes the files that a job came with fit to build and run. */
public final class JobFiles {
  /** More than the coarsest clock of a file system, so that any later write shows. */
  private static final Duration AGE = Duration.ofSeconds(5);

  private JobFiles() {}

  /** The program is a path among the files, or anything else. */
  public static void prepare(Path folder, List<Task.Input> files, String program)
      throws IOException {
    // The file server's clock, which is the one that make will see.
    Instant then = Files.getLastModifiedTime(folder).toInstant().minus(AGE);
    Path programFile = folder.resolve(program).normalize();
    for (Task.Input input : files) {
      Path file = folder.resolve(input.path());
      TextFiles.mend(file, file.equals(programFile));
      // What was compiled elsewhere is older than its sources, so make builds it with this MPI.
      Files.setLastModifiedTime(
          file, FileTime.from(TextFiles.isCompiled(file) ? then.minus(AGE) : then));
    }
  }
}
