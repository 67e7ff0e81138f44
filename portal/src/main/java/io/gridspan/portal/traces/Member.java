package io.gridspan.portal.traces;

import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;

/** A trace's place in a virtual experiment. */
@Entity
@Table(name = "experiment_members")
class Member {
  @EmbeddedId Key key;

  @Embeddable
  record Key(long experimentId, long traceId) {}

  Member() {}

  Member(Key key) {
    this.key = key;
  }
}
