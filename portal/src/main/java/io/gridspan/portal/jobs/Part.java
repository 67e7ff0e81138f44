package io.gridspan.portal.jobs;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.job.OutputKind;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** One site's share of a job. */
@Entity
@Table(name = "parts")
@DynamicUpdate
class Part {
  @Id UUID id = UUID.randomUUID();
  long jobId;
  int place;

  /** Absent once the site has been removed. */
  @Nullable Long siteId;

  String site = "";
  int ranks;

  @Enumerated(EnumType.STRING)
  PartState state = PartState.QUEUED;

  @Nullable String claim;
  String detail = "";
  String batchJob = "";
  String listenHost = "";
  int port;
  long buildBytes;
  long stdoutBytes;
  long stderrBytes;
  int resultFiles;
  String linksJson = "[]";
  @Nullable Instant linksSampled;

  boolean hasReached(PartState other) {
    return state.compareTo(other) >= 0;
  }

  long bytes(OutputKind stream) {
    return switch (stream) {
      case BUILD -> buildBytes;
      case STDOUT -> stdoutBytes;
      case STDERR -> stderrBytes;
    };
  }

  void addBytes(OutputKind stream, long count) {
    switch (stream) {
      case BUILD -> buildBytes += count;
      case STDOUT -> stdoutBytes += count;
      case STDERR -> stderrBytes += count;
    }
  }
}
