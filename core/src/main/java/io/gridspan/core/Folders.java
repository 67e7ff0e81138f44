package io.gridspan.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** Where gridspan keeps its files unless told otherwise, and what a folder allows. */
public final class Folders {
  private Folders() {}

  public static Path portal(Map<String, String> environment) {
    return base(environment, "XDG_DATA_HOME", ".local/share").resolve("gridspan/portal");
  }

  public static Path agent(Map<String, String> environment) {
    return base(environment, "XDG_STATE_HOME", ".local/state").resolve("gridspan/agent");
  }

  public static Path cache(Map<String, String> environment) {
    String own = environment.getOrDefault("GRIDSPAN_CACHE", "");
    Path usual = base(environment, "XDG_CACHE_HOME", ".cache").resolve("gridspan");
    return (own.isEmpty() ? usual : Path.of(own)).toAbsolutePath();
  }

  /**
   * False on a file system that is mounted noexec.
   *
   * @throws IOException if the folder cannot be written
   */
  public static boolean allowsExecution(Path folder) throws IOException {
    Path trial =
        Files.createTempFile(
            folder,
            ".gridspan",
            "",
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try {
      return Files.isExecutable(trial);
    } finally {
      Files.delete(trial);
    }
  }

  private static Path base(Map<String, String> environment, String variable, String inHome) {
    String named = environment.getOrDefault(variable, "");
    String home = environment.getOrDefault("HOME", "");
    return named.isEmpty()
        ? Path.of(home.isEmpty() ? System.getProperty("user.home") : home, inHome)
        : Path.of(named);
  }
}
