package io.gridspan.portal.people;

import io.gridspan.core.Texts;
import io.gridspan.core.api.Page;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.Secrets;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The tokens by which programs act for a user. */
@Service
public class ApiTokens {
  private static final int MAX_PER_USER = 200;

  private final EntityManager db;
  private final Holders holders;

  ApiTokens(EntityManager db, Holders holders) {
    this.db = db;
    this.holders = holders;
  }

  /**
   * A token to make.
   *
   * @param days until it expires; 0 for never
   */
  public record NewToken(String label, int days) {}

  /** A token, without its secret. */
  public record TokenView(
      long id,
      String label,
      Instant created,
      @Nullable Instant expires,
      @Nullable Instant lastUsed) {}

  /** A token's secret, which is shown this once. */
  public record IssuedToken(long id, String token) {}

  @Transactional
  public IssuedToken issue(Caller caller, NewToken request) {
    String label = Texts.line(request.label(), "the token's label", 100);
    Texts.require(!label.isEmpty(), "give the token a label that says where it is used");
    int days = Texts.number(request.days(), "the token's life in days", 0, 3650);
    if (list(caller, new Paging(null, MAX_PER_USER)).items().size() == MAX_PER_USER) {
      throw Refusal.conflict("you have " + MAX_PER_USER + " tokens; revoke one first");
    }
    String secret = Secrets.generate("gsp_");
    Instant expires = days == 0 ? null : Instant.now().plus(Duration.ofDays(days));
    Token token = new Token(caller.id(), Token.Kind.API, label, secret, expires);
    db.persist(token);
    return new IssuedToken(token.id, secret);
  }

  public Page<TokenView> list(Caller caller, Paging paging) {
    TypedQuery<TokenView> query =
        db.createQuery(
            "select id, label, created, expires, lastUsed from Token"
                + " where userId = :user and kind = API and id > :cursor order by id",
            TokenView.class);
    return paging.ascending(query.setParameter("user", caller.id()), TokenView::id);
  }

  @Transactional
  public void revoke(Caller caller, long id) {
    Token token = db.find(Token.class, id);
    if (token == null || token.userId != caller.id() || token.kind != Token.Kind.API) {
      throw Refusal.missing("token " + id);
    }
    db.remove(token);
  }

  public Optional<Caller> authenticate(String secret) {
    return holders.find(Token.Kind.API, secret).map(holders::admit);
  }
}
