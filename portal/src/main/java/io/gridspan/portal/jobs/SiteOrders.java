package io.gridspan.portal.jobs;

import io.gridspan.core.Texts;
import io.gridspan.core.agent.Orders;
import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Task;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.Address;
import io.gridspan.core.job.Words;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.Secrets;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.people.People;
import io.gridspan.portal.relay.RelayProcess;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.sites.GridSite;
import io.gridspan.portal.sites.SiteAgent;
import io.gridspan.portal.sites.SiteRows;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** What the portal tells a site: its orders, and the task of each part that it claims. */
@Component
class SiteOrders {
  private final EntityManager db;
  private final JobRows rows;
  private final SiteRows sites;
  private final People people;
  private final RelayProcess relay;
  private final JobRecordings recordings;
  private final long maxOutputBytes;

  SiteOrders(
      EntityManager db,
      JobRows rows,
      SiteRows sites,
      People people,
      RelayProcess relay,
      JobRecordings recordings,
      Settings settings) {
    this.db = db;
    this.rows = rows;
    this.sites = sites;
    this.people = people;
    this.relay = relay;
    this.recordings = recordings;
    maxOutputBytes = settings.size(Setting.OUTPUT);
  }

  @Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
  Orders current(SiteAgent agent) {
    GridSite site = site(agent);
    List<Orders.Order> orders =
        db
            .createQuery(
                "from Part where siteId = :site and state <> ENDED and state <> QUEUED"
                    + " order by jobId",
                Part.class)
            .setParameter("site", site.id())
            .getResultList()
            .stream()
            .map(this::order)
            .toList();
    String version = Secrets.hash(StoredJson.write(List.of(site.name(), site.settings(), orders)));
    return new Orders(version, site.name(), site.settings(), orders);
  }

  /** A part has one claim, ever, and so runs once at most. */
  @Transactional
  Task claim(SiteAgent agent, UUID id, String claim) {
    Texts.require(claim.matches("[\\w-]{1,128}"), "a claim has 1 to 128 letters, digits, - or _");
    JobRows.Held held = rows.lockPart(agent, id);
    Job job = held.job();
    Part part = held.part();
    if (job.jobKey == null || part.state == PartState.ENDED) {
      throw Refusal.conflict("part " + id + " has ended");
    }
    if (part.claim != null && !part.claim.equals(claim)) {
      throw Refusal.conflict("part " + id + " has another claim");
    }
    part.claim = claim;
    return task(job, job.jobKey, part, site(agent));
  }

  private GridSite site(SiteAgent agent) {
    return sites
        .byId(agent.siteId())
        .orElseThrow(() -> new Refusal(HttpStatus.UNAUTHORIZED, "this site has been removed"));
  }

  private Orders.Order order(Part part) {
    Job job = db.find(Job.class, part.jobId);
    Orders.Phase phase = Progress.phase(job, part);
    Map<String, String> addresses = new TreeMap<>();
    if (phase == Orders.Phase.START && !part.isMachine()) {
      for (Part other : rows.parts(job)) {
        if (!other.listenHost.isEmpty() && other.port != 0) {
          String host = Address.bare(other.listenHost);
          addresses.put(other.site, new Address(host, other.port).toString());
        }
      }
    }
    String reason =
        part.isMachine()
            ? MachineProgress.reasonToGo(job, part)
            : phase == Orders.Phase.STOP ? job.detail : "";
    return new Orders.Order(
        part.id.toString(),
        job.id,
        phase,
        Objects.requireNonNullElse(part.claim, ""),
        addresses,
        reason,
        phase == Orders.Phase.START && !reason.isEmpty());
  }

  private Task task(Job job, String key, Part part, GridSite site) {
    JobRequest.SiteRequest share = part.request(job);
    boolean visits = part.isMachine();
    List<Part> members = visits ? List.of(part) : rows.parts(job);
    return new Task(
        job.id,
        people.get(job.ownerId).name(),
        part.site,
        members.stream().map(other -> new Task.Member(other.site, other.ranks)).toList(),
        work(job, part, site),
        visits ? new Task.Meeting("", "", null, false, 0) : meeting(job, key, part, site),
        site.settings(),
        share.mpi(),
        share.slurm().over(site.settings().slurm()),
        people.active(job.ownerId).map(site::mustConfine).orElse(true),
        maxOutputBytes,
        visits ? 0 : recordings.limitBytes(job),
        visits ? null : ElasticJobs.guests(job, key, part),
        visits ? new Task.Visit(Machines.secret(key, part)) : null);
  }

  private Task.Work work(Job job, Part part, GridSite site) {
    JobRequest request = job.request();
    // The job's own limit heeds those of its fixed sites.
    int seconds =
        IntStream.of(job.timeLimitSeconds, part.isMachine() ? site.limits().seconds() : 0)
            .filter(limit -> limit > 0)
            .min()
            .orElse(0);
    return new Task.Work(
        rows.inputs(job),
        job.build,
        Words.split(request.compilerFlags()),
        job.program,
        request.arguments(),
        request.environment(),
        part.isMachine() ? "" : request.stdin(),
        seconds,
        request.placement());
  }

  private Task.Meeting meeting(Job job, String key, Part part, GridSite site) {
    return new Task.Meeting(
        key,
        part.listenHost,
        job.relayed ? relay.admit(job.id, site.local(), job.request().viaRelay()) : null,
        !job.request().uncompressed(),
        (int) job.barrier().toSeconds());
  }
}
