package io.gridspan.portal.people;

import io.gridspan.portal.common.Secrets;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A secret that stands for a user. Only its hash is kept. */
@Entity
@Table(name = "tokens")
class Token {
  enum Kind {
    API,
    /** In a browser's cookie. */
    LOGIN,
    /** Sets a password, once. */
    LINK
  }

  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  long userId;

  @Enumerated(EnumType.STRING)
  Kind kind;

  String label;
  String secretHash;
  Instant created;
  @Nullable Instant expires;
  @Nullable Instant lastUsed;

  Token() {}

  Token(long userId, Kind kind, String label, String secret, @Nullable Instant expires) {
    this.userId = userId;
    this.kind = kind;
    this.label = label;
    this.secretHash = Secrets.hash(secret);
    this.created = Instant.now();
    this.expires = expires;
  }
}
