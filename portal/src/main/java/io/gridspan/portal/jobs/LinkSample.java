package io.gridspan.portal.jobs;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** What one site had sent to each other at one moment. */
@Entity
@Table(name = "link_samples")
class LinkSample {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long jobId;
  Instant taken;
  String linksJson;

  LinkSample() {}

  LinkSample(Part part, Instant taken) {
    jobId = part.jobId;
    this.taken = taken;
    linksJson = part.linksJson;
  }
}
