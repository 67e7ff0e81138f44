package io.gridspan.portal.people;

import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** An account. It is disabled rather than removed, since its jobs and sites name it. */
@Entity
@Table(name = "users")
@DynamicUpdate
class User {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  String name;
  String email;

  @Enumerated(EnumType.STRING)
  Role role;

  @Nullable String passwordHash;
  boolean disabled;

  long quotaBytes;
  long usedBytes;
  Instant created;

  User() {}

  User(String name, String email, Role role, long quotaBytes) {
    this.name = name;
    this.email = email;
    this.role = role;
    this.quotaBytes = quotaBytes;
    this.created = Instant.now();
  }

  Caller asCaller() {
    return new Caller(id, name, role);
  }

  UserView view() {
    return new UserView(
        id, name, email, role, disabled, passwordHash != null, quotaBytes, usedBytes, created);
  }
}
