package io.gridspan.portal.guests;

import io.gridspan.core.api.InvitationView;
import io.gridspan.portal.common.Commits;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.jobs.ElasticJobs;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Makes, lists and revokes the links by which guests join jobs. */
@Service
@Transactional
public class Invitations {
  private static final int MAX_OFFERS = 200;

  private final EntityManager db;
  private final ElasticJobs jobs;
  private final Switchboard switchboard;
  private final Settings settings;

  Invitations(EntityManager db, ElasticJobs jobs, Switchboard switchboard, Settings settings) {
    this.db = db;
    this.jobs = jobs;
    this.switchboard = switchboard;
    this.settings = settings;
  }

  /**
   * A running job that an account may lend its machine to.
   *
   * @param path of its invitation, under whatever name the portal is reached
   * @param guests the portable ranks that it has now
   */
  public record Offer(
      long job, String name, String owner, String path, boolean listed, int guests) {}

  @EventListener
  void onSubmitted(ElasticJobs.Submitted event) {
    db.persist(new Invitation(event.job()));
  }

  /** Empty while it is revoked. */
  public Optional<InvitationView> get(Caller caller, long job) {
    jobs.require(caller, job);
    return find(job).map(this::view);
  }

  /** The job's invitation, which is a new one if it was revoked. */
  public InvitationView ensure(Caller caller, long job, InvitationView.Request request) {
    jobs.lock(caller, job);
    Invitation invitation = findOrMake(job);
    invitation.listed = Objects.requireNonNullElse(request.listed(), invitation.listed);
    return view(invitation);
  }

  /** Revokes the link, and makes another that is listed if that one was. */
  public InvitationView renew(Caller caller, long job) {
    jobs.lock(caller, job);
    Invitation invitation = findOrMake(job);
    invitation.token = Invitation.newToken();
    Commits.afterwards(() -> switchboard.turnAwayWaiting(job));
    return view(invitation);
  }

  public void revoke(Caller caller, long job) {
    jobs.lock(caller, job);
    find(job).ifPresent(db::remove);
    Commits.afterwards(() -> switchboard.turnAwayWaiting(job));
  }

  /** The newest running jobs that are listed, or are the caller's own. */
  public List<Offer> offers(Caller caller) {
    return db
        .createQuery(
            """
            select i, j.name, u.name
            from Invitation i join Job j on j.id = i.jobId join User u on u.id = j.ownerId
            where j.state = RUNNING and j.verdict is null and (i.listed or j.ownerId = :caller)
            order by j.id desc""",
            Object[].class)
        .setParameter("caller", caller.id())
        .setMaxResults(MAX_OFFERS)
        .getResultList()
        .stream()
        .map(row -> offer((Invitation) row[0], (String) row[1], (String) row[2]))
        .toList();
  }

  /** The job that a token opens. The refusal does not repeat the token. */
  long jobOf(String token) {
    Long job =
        token.matches("[0-9a-fA-F]{1,128}")
            ? db.createQuery("select jobId from Invitation where token = :token", Long.class)
                .setParameter("token", token.toLowerCase(Locale.ROOT))
                .getSingleResultOrNull()
            : null;
    if (job == null) {
      throw Refusal.missing(
          "such invitation; the link is incomplete or was revoked, so ask the job's owner for a new one");
    }
    return job;
  }

  private Offer offer(Invitation invitation, String name, String owner) {
    long job = invitation.jobId;
    return new Offer(
        job,
        name,
        owner,
        invitation.path(),
        invitation.listed,
        GuestView.countRanks(switchboard.guests(job)));
  }

  private Optional<Invitation> find(long job) {
    return Optional.ofNullable(db.find(Invitation.class, job));
  }

  private Invitation findOrMake(long job) {
    return find(job).orElseGet(() -> db.merge(new Invitation(job)));
  }

  private InvitationView view(Invitation invitation) {
    String url = settings.publicUrl();
    return new InvitationView(
        url + invitation.path(),
        invitation.listed,
        Reach.warning(settings.text(Setting.LISTEN), settings.port(), url));
  }
}
