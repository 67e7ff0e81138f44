package io.gridspan.portal.sites;

import io.gridspan.core.Texts;
import io.gridspan.core.agent.Enrolment;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.Secrets;
import io.gridspan.portal.people.ApiTokens;
import io.gridspan.portal.people.Caller;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Ties an agent to its site: a one-time token is traded for the agent's own credential. */
@Service
@Transactional
public class Enrolments {
  private static final Duration TOKEN_LIFE = Duration.ofHours(24);

  private final EntityManager db;
  private final SiteRows rows;
  private final ApiTokens apiTokens;

  Enrolments(EntityManager db, SiteRows rows, ApiTokens apiTokens) {
    this.db = db;
    this.rows = rows;
    this.apiTokens = apiTokens;
  }

  /** What an agent needs in GRIDSPAN_TOKEN to become this site. It is shown this once. */
  public record SiteToken(String site, String token, Instant expires) {}

  public SiteToken addSite(Caller caller, String name) {
    return issue(rows.create(caller, name));
  }

  /** The agent that uses it takes the place of the present one. */
  public SiteToken renew(Caller caller, String name) {
    SiteRow row = rows.ownRow(caller, name);
    if (row.local) {
      throw Refusal.conflict("the portal runs the agent of site " + row.name + " itself");
    }
    return issue(row);
  }

  /** Creates the site if need be. */
  public SiteToken forLocalSite(String name, long owner) {
    SiteRow row = rows.find(name).orElseGet(() -> new SiteRow(name, owner, true));
    if (!row.local) {
      throw Refusal.conflict("a user's site is named " + name + "; change the setting local-sites");
    }
    db.persist(row);
    return issue(row);
  }

  public Enrolment.Accepted enrol(Enrolment request) {
    String credential = Texts.any(request.credential(), "the credential", 128);
    Texts.require(
        credential.matches("[\\w-]{32,128}"), "a credential has 32 to 128 letters, digits, - or _");
    SiteRow row = withCredential(credential).orElseGet(() -> redeem(request));
    row.credentialHash = Secrets.hash(credential);
    return new Enrolment.Accepted(row.name);
  }

  public Optional<SiteAgent> authenticate(String credential) {
    return Optional.ofNullable(
            db.createQuery("select id from SiteRow where credentialHash = :hash", Long.class)
                .setParameter("hash", Secrets.hash(credential))
                .getSingleResultOrNull())
        .map(SiteAgent::new);
  }

  private Optional<SiteRow> withCredential(String credential) {
    return rows.where("credentialHash = :value", Secrets.hash(credential));
  }

  private SiteRow redeem(Enrolment request) {
    String token = Texts.line(request.token(), "the token", 200);
    String hash = Secrets.hash(token);
    Optional<SiteRow> invited = rows.where("enrolmentHash = :value", hash);
    // Of two agents with one token, the update lets one through.
    if (invited.isPresent()
        && db.createQuery(
                    "update SiteRow set enrolmentHash = null"
                        + " where enrolmentHash = :hash and enrolmentExpires > :now")
                .setParameter("hash", hash)
                .setParameter("now", Instant.now())
                .executeUpdate()
            == 1) {
      return invited.get();
    }
    return apiTokens
        .authenticate(token)
        .map(caller -> rows.create(caller, request.name()))
        .orElseThrow(
            () ->
                new Refusal(
                    HttpStatus.UNAUTHORIZED,
                    "the token is wrong, used or expired; get a new one on the site's page"));
  }

  private static SiteToken issue(SiteRow row) {
    String token = Secrets.generate("gse_");
    row.enrolmentHash = Secrets.hash(token);
    row.enrolmentExpires = Instant.now().plus(TOKEN_LIFE);
    return new SiteToken(row.name, token, row.enrolmentExpires);
  }
}
