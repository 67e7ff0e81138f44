package io.gridspan.portal.jobs;

import io.gridspan.core.agent.PartState;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.LinkStats;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.people.Caller;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What has crossed the links of jobs. */
@Service
@Transactional
public class Traffic {
  private static final int MAX_RUNNING = 200;

  private final EntityManager db;
  private final JobRows rows;

  Traffic(EntityManager db, JobRows rows) {
    this.db = db;
    this.rows = rows;
  }

  /** The totals of one direction of a link at one moment. */
  public record Point(Instant at, long messages, long payloadBytes, long wireBytes) {}

  /** One direction of a link over time. Its last point has the latest totals. */
  public record LinkHistory(String from, String to, List<Point> points) {}

  /** A running job's sites and the totals of its links. */
  public record LiveJob(
      long job, String name, boolean relayed, List<String> sites, List<LinkStats> links) {}

  public List<LinkHistory> ofJob(Caller caller, long id) {
    Job job = rows.visible(caller, id);
    List<LinkSample> samples =
        new ArrayList<>(
            db.createQuery("from LinkSample where jobId = :job order by id", LinkSample.class)
                .setParameter("job", id)
                .getResultList());
    for (Part part : rows.parts(job)) {
      if (!part.hasReached(PartState.COLLECTING)) {
        samples.add(new LinkSample(part, Objects.requireNonNullElse(job.ended, Instant.now())));
      }
    }
    Map<String, LinkHistory> links = new TreeMap<>();
    for (LinkSample sample : samples) {
      for (LinkStats link : read(sample.linksJson)) {
        links
            .computeIfAbsent(
                link.from() + " " + link.to(),
                key -> new LinkHistory(link.from(), link.to(), new ArrayList<>()))
            .points()
            .add(new Point(sample.taken, link.messages(), link.payloadBytes(), link.wireBytes()));
      }
    }
    return List.copyOf(links.values());
  }

  /** The caller's newest running jobs; for an administrator, everyone's. */
  public List<LiveJob> live(Caller caller) {
    List<LiveJob> live = new ArrayList<>();
    for (Job job :
        db.createQuery(
                "from Job where state = RUNNING and (:admin = true or ownerId = :owner)"
                    + " order by id desc",
                Job.class)
            .setParameter("admin", caller.isAdmin())
            .setParameter("owner", caller.id())
            .setMaxResults(MAX_RUNNING)
            .getResultList()) {
      List<Part> parts = rows.parts(job);
      live.add(
          new LiveJob(
              job.id,
              job.name,
              job.relayed,
              parts.stream().map(part -> part.site).toList(),
              parts.stream().flatMap(part -> read(part.linksJson).stream()).toList()));
    }
    return live;
  }

  /** Samples grow rarer as a job grows older: a year of it keeps under 1,500 for each site. */
  void record(Job job, Part part, Report report) {
    if (!report.links().isEmpty()) {
      Set<String> others = new HashSet<>();
      rows.parts(job).forEach(other -> others.add(other.site));
      part.linksJson =
          StoredJson.write(
              report.links().stream()
                  .filter(link -> part.site.equals(link.from()) && others.remove(link.to()))
                  .toList());
    }
    Instant now = Instant.now();
    Duration age = Duration.between(Objects.requireNonNullElse(job.started, now), now);
    Duration pause = Collections.max(List.of(Duration.ofMillis(900), age.dividedBy(100)));
    if (!part.linksJson.equals("[]")
        && (report.ending() != null
            || part.linksSampled == null
            || part.linksSampled.plus(pause).isBefore(now))) {
      part.linksSampled = now;
      db.persist(new LinkSample(part, now));
    }
  }

  private static List<LinkStats> read(String json) {
    return List.of(StoredJson.read(json, LinkStats[].class));
  }
}
