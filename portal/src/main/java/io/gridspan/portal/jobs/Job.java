package io.gridspan.portal.jobs;

import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.JobState;
import io.gridspan.portal.common.StoredJson;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.time.Instant;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** A job. Whoever changes it or its parts holds the lock on its row. */
@Entity
@Table(name = "jobs")
@DynamicUpdate
class Job {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long ownerId;
  String name = "";
  String sites = "";

  @Enumerated(EnumType.STRING)
  JobState state = JobState.QUEUED;

  String detail = "";
  @Nullable Integer exitStatus;
  Instant submitted = Instant.now();
  @Nullable Instant admitted;
  @Nullable Instant firstReady;
  @Nullable Instant started;
  @Nullable Instant ended;
  String requestJson = "";

  @Enumerated(EnumType.STRING)
  Task.Build build = Task.Build.NONE;

  String program = "";
  int timeLimitSeconds;
  @Nullable String jobKey;
  boolean relayed;
  boolean elastic;
  boolean machinesOnly;
  @Nullable String moduleSha256;

  @Enumerated(EnumType.STRING)
  @Nullable Verdict verdict;

  long outputBytes;
  long chargedBytes;
  @Nullable String idempotencyKey;
  @Nullable String idempotencyHash;

  JobRequest request() {
    return StoredJson.read(requestJson, JobRequest.class);
  }

  Duration barrier() {
    int seconds = request().barrierSeconds();
    return seconds == 0 ? Duration.ofHours(1) : Duration.ofSeconds(seconds);
  }

  boolean awaitsModule() {
    return elastic && !machinesOnly && moduleSha256 == null;
  }

  /** Dooms the job. When one site's end brings down the others, the deeper cause is kept. */
  void condemn(Verdict cause, int status, String message) {
    if (ended != null) {
      return;
    }
    if (verdict == null || cause.compareTo(verdict) > 0) {
      verdict = cause;
      exitStatus = status;
      detail = message;
    }
  }
}
