package io.gridspan.portal.jobs;

import io.gridspan.core.api.JobState;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** A line of a job's history. */
@Entity
@Table(name = "job_events")
class JobEvent {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long jobId;
  Instant happened;

  @Enumerated(EnumType.STRING)
  JobState state;

  String detail;

  JobEvent() {}

  JobEvent(Job job) {
    jobId = job.id;
    happened = Instant.now();
    state = job.state;
    detail = job.detail;
  }
}
