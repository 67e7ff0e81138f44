package io.gridspan.portal.sites;

import io.gridspan.core.Texts;
import io.gridspan.core.agent.Poll;
import io.gridspan.portal.common.Commits;
import io.gridspan.portal.common.StoredJson;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Which agents are calling, and how busy their machines are. No site is online after a start. */
@Service
public class Presence {
  private static final Duration OFFLINE_AFTER = Duration.ofSeconds(25);
  private static final Duration BETWEEN_SAMPLES = Duration.ofSeconds(25);
  private static final int KEPT_HOURS = 48;

  private final EntityManager db;
  private volatile Instant start = Instant.now();
  private final Map<Long, Load> latest = new ConcurrentHashMap<>();

  Presence(EntityManager db) {
    this.db = db;
  }

  /** The load average over a minute, and the memory in use. */
  public record Load(Instant at, double load, long usedMemoryBytes) {}

  @Transactional
  public void heard(SiteAgent agent, Poll poll) {
    SiteRow row = db.find(SiteRow.class, agent.siteId());
    if (row == null) {
      return;
    }
    double load = Double.isFinite(poll.load()) ? Math.max(0, poll.load()) : 0;
    Load now = new Load(Instant.now(), load, Math.max(0, poll.usedMemoryBytes()));
    if (poll.machine() != null) {
      row.machineJson = StoredJson.write(poll.machine());
    }
    if (row.lastSeen == null || row.lastSeen.plus(BETWEEN_SAMPLES).isBefore(now.at())) {
      row.lastSeen = now.at();
      db.persist(new LoadSample(row.id, now));
    }
    Commits.afterwards(() -> latest.put(row.id, now));
  }

  @EventListener(ApplicationReadyEvent.class)
  void onListening() {
    start = Instant.now();
  }

  public boolean isOnline(@Nullable Long site) {
    return site != null && current(site).isPresent();
  }

  /** How long the portal has listened for this site in vain. */
  public Duration silence(@Nullable Long site) {
    Load last = site == null ? null : latest.get(site);
    return Duration.between(last == null ? start : last.at(), Instant.now());
  }

  /** No site could call before this. */
  public Instant listeningSince() {
    return start;
  }

  public long countOnline() {
    return latest.keySet().stream().filter(this::isOnline).count();
  }

  Optional<Load> current(long site) {
    return Optional.ofNullable(latest.get(site))
        .filter(last -> last.at().plus(OFFLINE_AFTER).isAfter(Instant.now()));
  }

  List<Load> history(long site, int hours) {
    Duration span = Duration.ofHours(Texts.number(hours, "the number of hours", 1, KEPT_HOURS));
    return db.createQuery(
            "select taken, load, usedMemoryBytes from LoadSample"
                + " where siteId = :site and taken > :since order by taken",
            Load.class)
        .setParameter("site", site)
        .setParameter("since", Instant.now().minus(span))
        .getResultList();
  }

  @Scheduled(initialDelay = 1, fixedDelay = 60, timeUnit = TimeUnit.MINUTES)
  @Transactional
  void forgetOldSamples() {
    db.createQuery("delete LoadSample where taken < :limit")
        .setParameter("limit", Instant.now().minus(Duration.ofHours(KEPT_HOURS)))
        .executeUpdate();
  }
}
