package io.gridspan.portal.traces;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A file of a trace, or of its source code. */
@Entity
@Table(name = "trace_files")
class TraceFileRow {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long traceId;
  long ownerId;
  boolean isSource;
  String path;
  String sha256;
  long size;

  TraceFileRow() {}

  TraceFileRow(TraceRow trace, boolean isSource, StoredFile file) {
    traceId = trace.id;
    ownerId = trace.ownerId;
    this.isSource = isSource;
    path = file.path();
    sha256 = file.sha256();
    size = file.size();
  }

  StoredFile file() {
    return new StoredFile(path, sha256, size);
  }
}
