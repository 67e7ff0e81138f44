package io.gridspan.portal.people;

import io.gridspan.core.Texts;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.Secrets;
import io.gridspan.portal.settings.Settings;
import jakarta.persistence.EntityManager;
import java.text.Normalizer;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.crypto.password.DelegatingPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.crypto.password.Pbkdf2PasswordEncoder;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Checks and sets passwords, and issues the one-time links that set them. */
@Service
public class Passwords {
  public static final int MIN_CHARS = 10;
  public static final int MAX_CHARS = 1000;
  private static final Duration LINK_LIFE = Duration.ofDays(7);

  private final PasswordEncoder encoder =
      new DelegatingPasswordEncoder(
          "pbkdf2",
          Map.of(
              "pbkdf2",
              new Pbkdf2PasswordEncoder(
                  "",
                  16,
                  600_000,
                  Pbkdf2PasswordEncoder.SecretKeyFactoryAlgorithm.PBKDF2WithHmacSHA256)));
  private final LoginThrottle throttle = new LoginThrottle(System::nanoTime);
  private final EntityManager db;
  private final Users users;
  private final Holders holders;
  private final Settings settings;

  Passwords(EntityManager db, Users users, Holders holders, Settings settings) {
    this.db = db;
    this.users = users;
    this.holders = holders;
    this.settings = settings;
  }

  /**
   * Empty if the name or the password is wrong; refuses with 429 after too many of those. It has no
   * transaction, so that strangers' slow checks hold no connection.
   */
  public Optional<Caller> logIn(String name, String password, String address) {
    return verify(users.find(name.strip()).orElse(null), name, password, address);
  }

  /** Ends the user's sessions, and returns the caller for a new one. */
  @Transactional
  public Caller change(Caller caller, String current, String replacement, String address) {
    User user = users.get(caller.id());
    if (user.passwordHash != null && verify(user, user.name, current, address).isEmpty()) {
      throw Refusal.forbidden("the current password is wrong");
    }
    return set(user, replacement);
  }

  /** Makes a link that sets the user's password. Earlier links stop working. */
  @Transactional
  public String link(long user) {
    users.drop(Token.Kind.LINK, user);
    String secret = Secrets.generate("gsl_");
    db.persist(new Token(user, Token.Kind.LINK, "", secret, Instant.now().plus(LINK_LIFE)));
    return settings.publicUrl() + "/welcome?token=" + secret;
  }

  /** The name of the account that a link is for. Looking does not use it up. */
  public String invited(String secret) {
    return findLink(secret).name();
  }

  @Transactional
  public Caller redeem(String secret, String password) {
    Holders.Holder link = findLink(secret);
    if (db.createQuery("delete Token where id = :id")
            .setParameter("id", link.tokenId())
            .executeUpdate()
        == 0) {
      throw staleLink();
    }
    return set(users.get(link.userId()), password);
  }

  private Optional<Caller> verify(
      @Nullable User user, String name, String password, String address) {
    throttle.attempt(name, address);
    if (password.isEmpty() || password.length() > MAX_CHARS) {
      return Optional.empty();
    }
    if (user == null || user.disabled || user.passwordHash == null) {
      // As slow as a real check, so that time does not tell which names exist.
      encoder.encode(password);
      return Optional.empty();
    }
    if (!encoder.matches(normalize(password), user.passwordHash)) {
      return Optional.empty();
    }
    throttle.succeeded(name, address);
    return Optional.of(user.asCaller());
  }

  private Caller set(User user, String password) {
    Texts.require(
        Texts.any(password, "a password", MAX_CHARS).length() >= MIN_CHARS,
        "a password needs at least " + MIN_CHARS + " characters");
    user.passwordHash = encoder.encode(normalize(password));
    users.drop(Token.Kind.LOGIN, user.id);
    users.drop(Token.Kind.LINK, user.id);
    return user.asCaller();
  }

  /** Keyboards compose accents in different ways. */
  private static String normalize(String password) {
    return Normalizer.normalize(password, Normalizer.Form.NFKC);
  }

  private Holders.Holder findLink(String secret) {
    return holders.find(Token.Kind.LINK, secret).orElseThrow(Passwords::staleLink);
  }

  private static Refusal staleLink() {
    return new Refusal(
        HttpStatus.NOT_FOUND,
        "this link has been used, replaced or has expired; log in, or ask an administrator for a"
            + " new one");
  }
}
