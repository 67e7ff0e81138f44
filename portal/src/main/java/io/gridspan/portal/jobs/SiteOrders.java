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
    if (phase == Orders.Phase.START) {
      for (Part other : rows.parts(job)) {
        if (!other.listenHost.isEmpty() && other.port != 0) {
          String host = other.listenHost.replaceAll("[\\[\\]]", "");
          addresses.put(other.site, new Address(host, other.port).toString());
        }
      }
    }
    return new Orders.Order(
        part.id.toString(),
        job.id,
        phase,
        Objects.requireNonNullElse(part.claim, ""),
        addresses,
        phase == Orders.Phase.STOP ? job.detail : "");
  }

  private Task task(Job job, String key, Part part, GridSite site) {
    JobRequest request = job.request();
    JobRequest.SiteRequest share = request.sites().get(part.place);
    return new Task(
        job.id,
        people.get(job.ownerId).name(),
        part.site,
        rows.parts(job).stream().map(other -> new Task.Member(other.site, other.ranks)).toList(),
        new Task.Work(
            rows.inputs(job),
            job.build,
            Words.split(request.compilerFlags()),
            job.program,
            request.arguments(),
            request.environment(),
            request.stdin(),
            job.timeLimitSeconds),
        new Task.Meeting(
            key,
            part.listenHost,
            job.relayed ? relay.admit(job.id, site.local()) : null,
            !request.uncompressed(),
            (int) job.barrier().toSeconds()),
        site.settings(),
        share.mpi(),
        share.slurm().over(site.settings().slurm()),
        people.active(job.ownerId).map(site::mustConfine).orElse(true),
        maxOutputBytes,
        recordings.limitBytes(job),
        ElasticJobs.guests(job, key, part));
  }
}
