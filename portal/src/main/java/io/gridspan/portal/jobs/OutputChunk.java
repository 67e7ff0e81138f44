package io.gridspan.portal.jobs;

import io.gridspan.core.job.OutputKind;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Table;
import java.io.Serializable;
import org.hibernate.annotations.Immutable;

/** A stretch of a job's log, as one request of one site brought it. */
@Entity
@Table(name = "output_chunks")
@IdClass(OutputChunk.Key.class)
@Immutable
class OutputChunk {
  record Key(long jobId, long endOffset) implements Serializable {}

  @Id long jobId;
  @Id long endOffset;
  String site;

  @Enumerated(EnumType.STRING)
  OutputKind stream;

  byte[] bytes;

  OutputChunk() {}

  OutputChunk(long jobId, long endOffset, String site, OutputKind stream, byte[] bytes) {
    this.jobId = jobId;
    this.endOffset = endOffset;
    this.site = site;
    this.stream = stream;
    this.bytes = bytes;
  }

  long startOffset() {
    return endOffset - bytes.length;
  }
}
