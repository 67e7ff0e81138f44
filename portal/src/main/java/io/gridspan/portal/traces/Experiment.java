package io.gridspan.portal.traces;

import io.gridspan.core.api.Visibility;
import io.gridspan.core.trace.metadata.Spelling;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.Formula;

/** Traces that were made together or, if it is virtual, that somebody has gathered. */
@Entity
@Table(name = "experiments")
class Experiment {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long ownerId;

  @Formula("(select u.name from users u where u.id = owner_id)")
  String owner = "";

  boolean isVirtual;
  String name = "";
  String foldedName = "";
  String description = "";

  @Enumerated(EnumType.STRING)
  Visibility visibility = Visibility.PRIVATE;

  Instant created = Instant.now();

  void rename(String next) {
    name = next;
    foldedName = Spelling.fold(next);
  }
}
