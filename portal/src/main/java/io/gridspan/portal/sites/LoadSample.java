package io.gridspan.portal.sites;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;

/** How busy a site's machine was at one moment. */
@Entity
@Table(name = "load_samples")
class LoadSample {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long siteId;
  Instant taken;
  double load;
  long usedMemoryBytes;

  LoadSample() {}

  LoadSample(long siteId, Presence.Load now) {
    this.siteId = siteId;
    taken = now.at();
    load = now.load();
    usedMemoryBytes = now.usedMemoryBytes();
  }
}
