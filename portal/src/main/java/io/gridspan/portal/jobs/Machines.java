package io.gridspan.portal.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.Texts;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.api.MachineView;
import io.gridspan.core.guest.GuestMessage;
import io.gridspan.core.job.JobKey;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.People;
import io.gridspan.portal.sites.GridSite;
import io.gridspan.portal.sites.Presence;
import jakarta.persistence.EntityManager;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Has sites join elastic jobs as machines, with native ranks, and leave them. */
@Service
@Transactional
public class Machines {
  private static final int MAX_PER_JOB = 1000;

  private final EntityManager db;
  private final JobRows rows;
  private final NewJobs newJobs;
  private final People people;
  private final Presence presence;
  private final Lifecycle lifecycle;
  private final QueueBell bell;

  Machines(
      EntityManager db,
      JobRows rows,
      NewJobs newJobs,
      People people,
      Presence presence,
      Lifecycle lifecycle,
      QueueBell bell) {
    this.db = db;
    this.rows = rows;
    this.newJobs = newJobs;
    this.people = people;
    this.presence = presence;
    this.lifecycle = lifecycle;
    this.bell = bell;
  }

  /** What a machine's secret admits. */
  public record Admission(long job, int ranks) {}

  /** Puts a machine in the site's queue. Asking for one that is there already changes nothing. */
  public MachineView join(Caller caller, long id, JobRequest.SiteRequest share) {
    Job job = rows.lockVisible(caller, id);
    requireOpen(job);
    GridSite site = checkSite(caller, job, share);
    JobRequest.SiteRequest request =
        new JobRequest.SiteRequest(site.name(), share.ranks(), share.mpi(), share.slurm());
    List<Part> machines = rows.machines(job);
    for (Part other : machines) {
      if (other.site.equals(site.name())
          && other.dismissal == null
          && !other.hasReached(PartState.COLLECTING)) {
        if (!other.request(job).equals(request)) {
          throw Refusal.conflict(
              "site %s has joined job %d already, with other options; have it leave first"
                  .formatted(site.name(), id));
        }
        return view(job, other);
      }
    }
    if (machines.size() >= MAX_PER_JOB) {
      throw Refusal.conflict("job " + id + " has had its " + MAX_PER_JOB + " machines");
    }
    Part machine = new Part();
    machine.jobId = id;
    machine.place = job.request().sites().size() + machines.size();
    machine.siteId = site.id();
    machine.site = site.name();
    machine.ranks = share.ranks();
    machine.joined = Instant.now();
    machine.requestJson = StoredJson.write(request);
    db.persist(machine);
    bell.ring();
    return view(job, machine);
  }

  /** Tells the site's machines to go, and returns the latest. */
  public MachineView leave(Caller caller, long id, String site, boolean atOnce) {
    Job job = rows.lockVisible(caller, id);
    List<Part> machines =
        rows.machines(job).stream().filter(part -> part.site.equalsIgnoreCase(site)).toList();
    if (machines.isEmpty()) {
      throw Refusal.missing(
          "machine of site %s in job %d; only a site that has joined can leave"
              .formatted(Texts.line(site, "a site's name", 100), id));
    }
    for (Part machine : machines) {
      if (!machine.hasReached(PartState.COLLECTING) && (atOnce || machine.dismissal == null)) {
        machine.dismissal = atOnce ? Part.Dismissal.STOP : Part.Dismissal.LEAVE;
      }
    }
    lifecycle.advance(job);
    return view(job, machines.get(machines.size() - 1));
  }

  /** Refuses all but the secret of a machine that has not ended, in a job that goes on. */
  public Admission admit(UUID id, String secret) {
    Part machine = db.find(Part.class, id);
    Job job = machine == null || !machine.isMachine() ? null : db.find(Job.class, machine.jobId);
    if (machine == null
        || job == null
        || job.jobKey == null
        || machine.hasReached(PartState.COLLECTING)
        || !MessageDigest.isEqual(
            secret(job.jobKey, machine).getBytes(UTF_8), secret.getBytes(UTF_8))) {
      throw new Refusal(
          HttpStatus.UNAUTHORIZED, "the secret is not that of this machine, or it has ended");
    }
    if (isEnding(job)) {
      throw new Refusal(HttpStatus.GONE, "job " + job.id + " has ended");
    }
    return new Admission(job.id, machine.ranks);
  }

  static String secret(String jobKey, Part machine) {
    byte[] signed = JobKey.parse(jobKey).sign("machine", machine.id.toString().getBytes(UTF_8));
    return HexFormat.of().formatHex(signed, 0, GuestMessage.SECRET_BYTES);
  }

  List<MachineView> views(Job job) {
    return job.elastic
        ? rows.machines(job).stream().map(machine -> view(job, machine)).toList()
        : List.of();
  }

  private MachineView view(Job job, Part machine) {
    boolean away = machine.state != PartState.ENDED && !presence.isOnline(machine.siteId);
    return new MachineView(
        machine.machineNumber(job),
        machine.site,
        machine.ranks,
        machine.state,
        away ? "the site is offline" : machine.detail,
        machine.batchJob,
        machine.dismissal != null && !machine.hasReached(PartState.COLLECTING),
        machine.failed);
  }

  private void requireOpen(Job job) {
    if (!job.elastic) {
      throw Refusal.conflict(
          "job " + job.id + " is not elastic, so no site can join it; submit it with --elastic");
    }
    if (isEnding(job)) {
      throw Refusal.conflict("job " + job.id + " has ended or is ending, so no site can join it");
    }
  }

  private boolean isEnding(Job job) {
    return job.verdict != null
        || rows.parts(job).stream().anyMatch(part -> part.hasReached(PartState.COLLECTING));
  }

  /** The ranks run as the owner's, so an administrator lends a job no rights. */
  private GridSite checkSite(Caller caller, Job job, JobRequest.SiteRequest share) {
    GridSite site = newJobs.checkSite(caller, share, job.request().timeLimitSeconds());
    String obstacle =
        people.active(job.ownerId).map(site::obstacle).orElse("the account is disabled");
    if (!obstacle.isEmpty()) {
      throw Refusal.forbidden("the owner of job " + job.id + " may not run it there: " + obstacle);
    }
    Texts.require(
        share.ranks() <= GuestMessage.MAX_RANKS,
        "a job takes %d portable ranks at a time, not %d"
            .formatted(GuestMessage.MAX_RANKS, share.ranks()));
    boolean runsThere =
        job.request().sites().stream()
            .anyMatch(fixed -> fixed.site().equalsIgnoreCase(site.name()));
    if (runsThere && Math.min(site.limits().jobs(), site.limits().jobsPerUser()) == 1) {
      throw Refusal.conflict(
          "site %s takes one job of a user at a time, so a machine would wait there until job %d has ended"
              .formatted(site.name(), job.id));
    }
    return site;
  }
}
