package io.gridspan.portal.people;

import io.gridspan.portal.common.Secrets;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Finds who holds a secret. Every request asks, so it takes one query and no transaction. */
@Component
class Holders {
  private static final Duration USE_RESOLUTION = Duration.ofMinutes(1);

  private final EntityManager db;
  private final TransactionTemplate transaction;

  Holders(EntityManager db, TransactionTemplate transaction) {
    this.db = db;
    this.transaction = transaction;
  }

  /** A token and its account. */
  record Holder(
      long tokenId,
      Instant created,
      @Nullable Instant lastUsed,
      long userId,
      String name,
      Role role) {}

  /** Finds a token that has not expired, of an account that is not disabled. */
  Optional<Holder> find(Token.Kind kind, String secret) {
    return Optional.ofNullable(
        db.createQuery(
                "select t.id, t.created, t.lastUsed, u.id, u.name, u.role"
                    + " from Token t join User u on u.id = t.userId"
                    + " where t.secretHash = :hash and t.kind = :kind and not u.disabled"
                    + " and (t.expires is null or t.expires > :now)",
                Holder.class)
            .setParameter("hash", Secrets.hash(secret))
            .setParameter("kind", kind)
            .setParameter("now", Instant.now())
            .getSingleResultOrNull());
  }

  /** Notes that the token was used. */
  Caller admit(Holder holder) {
    Instant now = Instant.now();
    Instant last = holder.lastUsed();
    if (last == null || last.isBefore(now.minus(USE_RESOLUTION))) {
      transaction.executeWithoutResult(
          status ->
              db.createQuery("update Token set lastUsed = :now where id = :id")
                  .setParameter("now", now)
                  .setParameter("id", holder.tokenId())
                  .executeUpdate());
    }
    return new Caller(holder.userId(), holder.name(), holder.role());
  }
}
