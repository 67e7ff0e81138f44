package io.gridspan.portal.jobs;

import io.gridspan.core.agent.Task;
import io.gridspan.core.api.FileView;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** An input or a result. */
@Entity
@Table(name = "job_files")
class JobFile {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long jobId;

  /** Empty for an input. */
  String site;

  /** As in {@link FileView}. */
  String path;

  String sha256;
  long size;
  boolean executable;

  JobFile() {}

  JobFile(long jobId, String site, Task.Input file) {
    this.jobId = jobId;
    this.site = site;
    path = file.path();
    sha256 = file.sha256();
    size = file.size();
    executable = file.executable();
  }

  Task.Input asInput() {
    return new Task.Input(path, sha256, size, executable);
  }

  FileView view() {
    return new FileView(id, site, path, size, sha256, executable);
  }
}
