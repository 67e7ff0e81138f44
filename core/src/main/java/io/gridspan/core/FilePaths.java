package io.gridspan.core;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a path leads to. */
public final class FilePaths {
  private FilePaths() {}

  /** Without links, if the file exists. */
  public static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      return file.toAbsolutePath();
    }
  }

  /** Whether it is a pipe, a device or an open descriptor, which must be appended to. */
  public static boolean isStream(Path path) {
    return path.toString().startsWith("/dev/std")
        || path.startsWith("/dev/fd")
        || (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path));
  }
}
