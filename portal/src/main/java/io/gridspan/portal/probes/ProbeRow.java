package io.gridspan.portal.probes;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.jspecify.annotations.Nullable;

/** Marks the job with this id as a probe. */
@Entity
@Table(name = "probes")
class ProbeRow {
  @Id long id;

  @Nullable String resultJson;
}
