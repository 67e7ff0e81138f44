package io.gridspan.agents.doctor;

import io.gridspan.core.FileErrors;
import io.gridspan.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Checks of folders. One that is not there yet is judged by where it would be made. */
final class Places {
  private static final long LEAST_FREE_MIB = 256;

  private Places() {}

  static Finding cache(Path folder) {
    return check(
        "cache",
        folder,
        "set GRIDSPAN_CACHE to a folder that allows writing and execution, and that all nodes share");
  }

  /** Only a warning, as it is only the default. */
  static Finding agent(Path folder) {
    return check("agent-dir", folder, "give 'gridspan agent' another with --dir").softened();
  }

  /** Only a warning, as it is only the default. */
  static Finding portal(Path folder) {
    return check("data-dir", folder, "give 'gridspan up' another with --data").softened();
  }

  static Finding temporary() {
    Path folder = Path.of(System.getProperty("java.io.tmpdir"));
    try {
      boolean executes = Folders.allowsExecution(folder);
      return Finding.ok("temporary", folder + (executes ? "" : " is noexec, which does no harm"));
    } catch (IOException e) {
      return Finding.missing(
          "temporary",
          unwritable(folder, e),
          "set TMPDIR, and -Djava.io.tmpdir in JAVA_TOOL_OPTIONS, to a writable folder");
    }
  }

  private static Finding check(String name, Path folder, String advice) {
    Path existing = folder.toAbsolutePath();
    while (!Files.exists(existing)) {
      existing = existing.resolveSibling("");
    }
    try {
      if (!Folders.allowsExecution(existing)) {
        return Finding.missing(name, folder + " is mounted noexec", advice);
      }
    } catch (IOException e) {
      return Finding.missing(name, unwritable(folder, e), advice);
    }
    long freeMib = existing.toFile().getUsableSpace() >> 20;
    return freeMib < LEAST_FREE_MIB
        ? Finding.warning(
            name, folder + " has only " + freeMib + " MiB free", "make room, or " + advice)
        : Finding.ok(name, folder + " allows writing and execution");
  }

  private static String unwritable(Path folder, IOException cause) {
    return folder + " cannot be written: " + FileErrors.describe(cause);
  }
}
