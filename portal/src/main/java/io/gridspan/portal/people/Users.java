package io.gridspan.portal.people;

import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.Secrets;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Looks up accounts and their tokens, within the caller's transaction. */
@Component
class Users {
  private static final Duration USE_RESOLUTION = Duration.ofMinutes(1);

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

  Caller use(Token token) {
    Instant now = Instant.now();
    if (token.lastUsed == null || token.lastUsed.isBefore(now.minus(USE_RESOLUTION))) {
      db.createQuery("update Token set lastUsed = :now where id = :id")
          .setParameter("now", now)
          .setParameter("id", token.id)
          .executeUpdate();
    }
    return get(token.userId).asCaller();
  }

  void drop(Token.Kind kind, long user) {
    db.createQuery("delete Token where userId = :user and kind = :kind")
        .setParameter("user", user)
        .setParameter("kind", kind)
        .executeUpdate();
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
