package io.gridspan.portal.traces;

import io.gridspan.core.job.JobPath;

/** A file in the store, and its place among a trace's files or sources. */
public record StoredFile(String path, String sha256, long size) {
  public StoredFile {
    path = JobPath.normalize(path, "the upload");
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
