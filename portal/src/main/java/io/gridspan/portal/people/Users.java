package io.gridspan.portal.people;

import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.Secrets;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Looks up accounts, within the caller's transaction. */
@Component
class Users {
  private final EntityManager db;

  Users(EntityManager db) {
    this.db = db;
  }

  User get(long id) {
    return db.find(User.class, id);
  }

  Optional<User> find(String name) {
    if (!People.NAME.matcher(name).matches()) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        db.createQuery("from User where lower(name) = lower(:name)", User.class)
            .setParameter("name", name)
            .getSingleResultOrNull());
  }

  User named(String name) {
    return find(name).orElseThrow(() -> Refusal.missing("user named '" + name + "'"));
  }

  /** Finds a token that has not expired, of an account that is not disabled. */
  Optional<Token> token(Token.Kind kind, String secret) {
    return Optional.ofNullable(
            db.createQuery("from Token where secretHash = :hash", Token.class)
                .setParameter("hash", Secrets.hash(secret))
                .getSingleResultOrNull())
        .filter(token -> token.kind == kind)
        .filter(token -> token.expires == null || token.expires.isAfter(Instant.now()))
        .filter(token -> !get(token.userId).disabled);
  }
}
