package io.gridspan.agents.host;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Folders that a job or its build has filled. */
public final class JobFolders {
  private JobFolders() {}

  /** Removes one, however deep or protected. Follows no link. */
  public static void remove(Path folder) throws IOException, InterruptedException {
    String script =
        "rm -rf -- \"$1\" 2>/dev/null || { chmod -R u+rwX -- \"$1\"; rm -rf -- \"$1\"; }";
    Finished removal =
        Finished.run(
            List.of("/bin/sh", "-c", script, "sh", folder.toAbsolutePath().toString()),
            System.getenv(),
            Duration.ofHours(1));
    if (removal.status() != 0) {
      throw new IOException("cannot remove " + folder + ": " + removal.complaint());
    }
  }
}
