package io.gridspan.portal.jobs;

import io.gridspan.core.Texts;
import io.gridspan.core.agent.Machine;
import io.gridspan.core.api.JobRequest;
import io.gridspan.portal.common.Attempt;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.Quotas;
import io.gridspan.portal.sites.GridSite;
import io.gridspan.portal.sites.SiteRows;
import jakarta.persistence.EntityManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Checks a job against its sites, and puts it in the queue. */
@Component
class NewJobs {
  private static final int MAX_OPEN_PER_USER = 10_000;

  private final EntityManager db;
  private final SiteRows sites;
  private final Quotas quotas;
  private final QueueBell bell;
  private final ApplicationEventPublisher events;

  NewJobs(
      EntityManager db,
      SiteRows sites,
      Quotas quotas,
      QueueBell bell,
      ApplicationEventPublisher events) {
    this.db = db;
    this.sites = sites;
    this.quotas = quotas;
    this.bell = bell;
    this.events = events;
  }

  Optional<Long> earlier(Caller caller, Attempt attempt) {
    if (attempt.key().isEmpty()) {
      return Optional.empty();
    }
    Job job =
        db.createQuery("from Job where ownerId = :owner and idempotencyKey = :key", Job.class)
            .setParameter("owner", caller.id())
            .setParameter("key", attempt.key())
            .getSingleResultOrNull();
    if (job != null) {
      attempt.requireRepeats(job.idempotencyHash, "job " + job.id);
    }
    return Optional.ofNullable(job).map(found -> found.id);
  }

  /** Returns the sites in the order of the request. */
  List<GridSite> checkSites(Caller caller, JobRequest request) {
    List<GridSite> found = new ArrayList<>();
    for (JobRequest.SiteRequest share : request.sites()) {
      GridSite site = checkSite(caller, share, request.timeLimitSeconds());
      Texts.require(
          found.stream().noneMatch(other -> other.id() == site.id()),
          "site " + site.name() + " is named twice; give it all its ranks at once");
      found.add(site);
    }
    return found;
  }

  GridSite checkSite(Caller caller, JobRequest.SiteRequest share, int timeLimitSeconds) {
    GridSite site = sites.visible(caller, share.site());
    if (!site.obstacle(caller).isEmpty()) {
      throw Refusal.forbidden(site.obstacle(caller));
    }
    Texts.require(
        share.ranks() <= site.maxRanks(),
        "site %s allows %d ranks in a job, not %d"
            .formatted(site.name(), site.maxRanks(), share.ranks()));
    int longest = site.limits().seconds();
    Texts.require(
        longest == 0 || timeLimitSeconds <= longest,
        "site %s allows a time limit of %d s at most".formatted(site.name(), longest));
    Machine machine = site.machine();
    Texts.require(
        share.mpi().isEmpty()
            || machine == null
            || machine.mpis().stream().anyMatch(mpi -> mpi.id().equals(share.mpi())),
        "site " + site.name() + " has no " + share.mpi() + "; its page lists its MPIs");
    return site;
  }

  /** Runs within the caller's transaction. */
  long create(Caller caller, JobRequest request, String name, JobFolder folder, Attempt attempt) {
    List<GridSite> places = checkSites(caller, request);
    JobFolder.Recipe recipe = folder.recipe(request);
    quotas.charge(caller.id(), folder.bytes());
    checkBacklog(caller);

    Job job = new Job();
    job.ownerId = caller.id();
    job.name = name;
    job.sites =
        IntStream.range(0, places.size())
            .mapToObj(place -> places.get(place).name() + ":" + request.sites().get(place).ranks())
            .collect(Collectors.joining(" "));
    job.requestJson = StoredJson.write(request.withFiles(List.of()));
    job.elastic = request.elastic();
    job.machinesOnly = request.machinesOnly();
    job.build = recipe.build();
    job.program = recipe.program();
    job.timeLimitSeconds =
        IntStream.concat(
                IntStream.of(request.timeLimitSeconds()),
                places.stream().mapToInt(site -> site.limits().seconds()))
            .filter(seconds -> seconds > 0)
            .min()
            .orElse(0);
    job.chargedBytes = folder.bytes();
    if (!attempt.key().isEmpty()) {
      job.idempotencyKey = attempt.key();
      job.idempotencyHash = attempt.hash();
    }
    db.persist(job);
    db.persist(new JobEvent(job));
    folder.files().forEach(file -> db.persist(new JobFile(job.id, "", file)));
    for (int place = 0; place < places.size(); place++) {
      Part part = new Part();
      part.jobId = job.id;
      part.place = place;
      part.siteId = places.get(place).id();
      part.site = places.get(place).name();
      part.ranks = request.sites().get(place).ranks();
      db.persist(part);
    }
    if (job.elastic && !job.machinesOnly) {
      events.publishEvent(new ElasticJobs.Submitted(job.id));
    }
    bell.ring();
    return job.id;
  }

  private void checkBacklog(Caller caller) {
    long open =
        db.createQuery(
                "select count(*) from Job where ownerId = :owner and ended is null", Long.class)
            .setParameter("owner", caller.id())
            .getSingleResult();
    if (open >= MAX_OPEN_PER_USER) {
      throw new Refusal(
          HttpStatus.TOO_MANY_REQUESTS,
          "you have " + open + " unfinished jobs; wait for some, or cancel them");
    }
  }
}
