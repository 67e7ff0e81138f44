package io.gridspan.portal.sites;

import io.gridspan.core.agent.Machine;
import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.job.Site;
import io.gridspan.portal.common.StoredJson;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.hibernate.annotations.BatchSize;
import org.hibernate.annotations.DynamicUpdate;
import org.jspecify.annotations.Nullable;

/** A site as the database has it. */
@Entity
@Table(name = "sites")
@DynamicUpdate
class SiteRow {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  long id;

  String name;
  long ownerId;
  boolean local;
  boolean shared;
  @Nullable String credentialHash;
  @Nullable String enrolmentHash;
  @Nullable Instant enrolmentExpires;
  String settingsJson;
  String limitsJson;
  @Nullable String machineJson;
  @Nullable Instant lastSeen;

  @ElementCollection(fetch = FetchType.EAGER)
  @BatchSize(size = 100)
  @CollectionTable(name = "site_grants", joinColumns = @JoinColumn(name = "site_id"))
  @Column(name = "user_id")
  Set<Long> grantees = new HashSet<>();

  SiteRow() {}

  SiteRow(String name, long ownerId, boolean local) {
    this.name = Site.requireName(name);
    this.ownerId = ownerId;
    this.local = local;
    shared = local;
    settingsJson = StoredJson.write(SiteSettings.DEFAULT);
    limitsJson = StoredJson.write(SiteLimits.DEFAULT);
  }

  GridSite snapshot() {
    return new GridSite(
        id,
        name,
        ownerId,
        local,
        shared,
        Set.copyOf(grantees),
        StoredJson.read(settingsJson, SiteSettings.class),
        StoredJson.read(limitsJson, SiteLimits.class),
        machineJson == null ? null : StoredJson.read(machineJson, Machine.class));
  }
}
