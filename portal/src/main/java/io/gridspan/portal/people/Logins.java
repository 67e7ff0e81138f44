package io.gridspan.portal.people;

import io.gridspan.portal.common.Secrets;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Browsers' logins. They are in the database, so that they outlast a restart of the portal. */
@Service
public class Logins {
  private static final Duration LIFE = Duration.ofDays(7);
  private static final Duration IDLE = Duration.ofHours(12);

  private final EntityManager db;
  private final Holders holders;

  Logins(EntityManager db, Holders holders) {
    this.db = db;
    this.holders = holders;
  }

  /** Returns the secret for the browser's cookie. */
  @Transactional
  public String open(Caller caller) {
    Instant now = Instant.now();
    db.createQuery("delete Token where kind = LOGIN and expires < :now")
        .setParameter("now", now)
        .executeUpdate();
    String secret = Secrets.generate("gsb_");
    db.persist(new Token(caller.id(), Token.Kind.LOGIN, "", secret, now.plus(LIFE)));
    return secret;
  }

  @Transactional
  public void close(String secret) {
    db.createQuery("delete Token where kind = LOGIN and secretHash = :hash")
        .setParameter("hash", Secrets.hash(secret))
        .executeUpdate();
  }

  public Optional<Caller> authenticate(String secret) {
    Instant since = Instant.now().minus(IDLE);
    return holders
        .find(Token.Kind.LOGIN, secret)
        .filter(
            login -> Objects.requireNonNullElse(login.lastUsed(), login.created()).isAfter(since))
        .map(holders::admit);
  }
}
