package io.gridspan.agents.sandbox;

import java.nio.file.Path;

/** A folder that a job needs, and where it appears in a sandbox. */
public record Mount(Path outside, Path inside, boolean writable) {
  public static Mount work(Path folder) {
    return new Mount(folder, Path.of("/job"), true);
  }

  public static Mount readOnly(Path folder, String name) {
    return new Mount(folder, Path.of("/gridspan", name), false);
  }
}
