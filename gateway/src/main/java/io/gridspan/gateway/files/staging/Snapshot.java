package io.gridspan.gateway.files.staging;

import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Map;
import java.util.Objects;

/** The files that match the results' patterns before a job, which are therefore not its results. */
public final class Snapshot {
  private final Map<String, BasicFileAttributes> files;

  public Snapshot(Path directory, Patterns patterns) throws IOException {
    files = patterns.find(directory);
  }

  boolean isUnchanged(String path, BasicFileAttributes now) {
    BasicFileAttributes then = files.get(path);
    return then != null
        && then.size() == now.size()
        && then.lastModifiedTime().equals(now.lastModifiedTime())
        && Objects.equals(then.fileKey(), now.fileKey());
  }
}
