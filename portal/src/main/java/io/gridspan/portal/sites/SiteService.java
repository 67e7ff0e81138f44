package io.gridspan.portal.sites;

import io.gridspan.core.agent.SiteSettings;
import io.gridspan.core.api.Page;
import io.gridspan.portal.common.Changes;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.common.StoredJson;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.People;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** What users see of sites, and what owners do to them. */
@Service
@Transactional
public class SiteService {
  private final EntityManager db;
  private final SiteRows rows;
  private final People people;
  private final Presence presence;
  private final Changes changes;
  private final Settings settings;

  SiteService(
      EntityManager db,
      SiteRows rows,
      People people,
      Presence presence,
      Changes changes,
      Settings settings) {
    this.db = db;
    this.rows = rows;
    this.people = people;
    this.presence = presence;
    this.changes = changes;
    this.settings = settings;
  }

  public Page<SiteView> list(Caller caller, Paging paging) {
    TypedQuery<SiteRow> query =
        db.createQuery(
                """
                from SiteRow s where id > :cursor
                and (:admin = true or shared or ownerId = :user or :user member of s.grantees)
                order by id""",
                SiteRow.class)
            .setParameter("admin", caller.isAdmin())
            .setParameter("user", caller.id());
    return Paging.map(paging.ascending(query, row -> row.id), row -> view(caller, row));
  }

  public SiteView get(Caller caller, String name) {
    return view(caller, rows.visibleRow(caller, name));
  }

  public List<Presence.Load> load(Caller caller, String name, int hours) {
    return presence.history(rows.visibleRow(caller, name).id, hours);
  }

  public SiteView setSettings(Caller caller, String name, SiteSettings replacement) {
    SiteRow row = rows.ownRow(caller, name);
    row.settingsJson = StoredJson.write(replacement);
    changes.announce(Changes.Topic.orders(row.id));
    return view(caller, row);
  }

  public SiteView setLimits(Caller caller, String name, SiteLimits limits) {
    SiteRow row = rows.ownRow(caller, name);
    row.limitsJson = StoredJson.write(limits);
    return view(caller, row);
  }

  public SiteView setShared(Caller caller, String name, boolean shared) {
    SiteRow row = rows.ownRow(caller, name);
    row.shared = shared;
    return view(caller, row);
  }

  /** Jobs that have left the queue are not stopped when a grant is withdrawn. */
  public SiteView setGrant(Caller caller, String name, String user, boolean granted) {
    SiteRow row = rows.ownRow(caller, name);
    long grantee = people.named(user).id();
    if (granted) {
      row.grantees.add(grantee);
    } else {
      row.grantees.remove(grantee);
    }
    return view(caller, row);
  }

  /** Its unfinished jobs fail. An administrator may remove any site. */
  public void remove(Caller caller, String name) {
    SiteRow row = caller.isAdmin() ? rows.visibleRow(caller, name) : rows.ownRow(caller, name);
    if (row.local && settings.list(Setting.LOCAL_SITES).stream().anyMatch(name::equalsIgnoreCase)) {
      throw Refusal.conflict(
          "the portal runs site " + row.name + "; take it out of the setting local-sites first");
    }
    db.remove(row);
    changes.announce(Changes.Topic.orders(row.id));
  }

  private SiteView view(Caller caller, SiteRow row) {
    GridSite site = row.snapshot();
    boolean yours = site.isOwnedBy(caller);
    Optional<Presence.Load> now = presence.current(row.id);
    return new SiteView(
        row.name,
        people.get(row.ownerId).name(),
        row.local,
        yours,
        site.obstacle(caller),
        row.shared,
        row.credentialHash != null,
        now.isPresent(),
        now.map(Presence.Load::at).orElse(row.lastSeen),
        site.machine(),
        now.map(Presence.Load::load).orElse(0.0),
        now.map(Presence.Load::usedMemoryBytes).orElse(0L),
        site.settings().scheduler(),
        site.limits(),
        site.maxRanks(),
        yours ? site.settings() : null,
        yours ? row.grantees.stream().map(id -> people.get(id).name()).sorted().toList() : null);
  }
}
