package io.gridspan.portal.jobs;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.OutputKind;
import io.gridspan.portal.common.StoredJson;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.UUID;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** One site's share of a job: a fixed one, or a machine that joins the job while it runs. */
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

  /** When it was asked to. Only a machine has this, and the fields below. */
  @Nullable Instant joined;

  @Nullable String requestJson;

  @Enumerated(EnumType.STRING)
  @Nullable Dismissal dismissal;

  /** When the job's fixed parts were over. */
  @Nullable Instant outlived;

  boolean failed;

  /** How a machine is to go. */
  enum Dismissal {
    /** At the program's next update. */
    LEAVE,
    /** At once. */
    STOP
  }

  boolean isMachine() {
    return joined != null;
  }

  JobRequest.SiteRequest request(Job job) {
    return requestJson == null
        ? job.request().sites().get(place)
        : StoredJson.read(requestJson, JobRequest.SiteRequest.class);
  }

  /** Machines count from 1, after the fixed parts. */
  int machineNumber(Job job) {
    return place - job.request().sites().size() + 1;
  }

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
