package io.gridspan.portal.sites;

import io.gridspan.core.Texts;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.people.Caller;
import jakarta.persistence.EntityManager;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;

/** Looks up sites for other services, which decide who may know. */
@Component
public class SiteRows {
  private static final int MAX_PER_OWNER = 100;

  private final EntityManager db;

  SiteRows(EntityManager db) {
    this.db = db;
  }

  @Transactional(readOnly = true)
  public Optional<GridSite> byId(@Nullable Long id) {
    return Optional.ofNullable(id == null ? null : db.find(SiteRow.class, id))
        .map(SiteRow::snapshot);
  }

  /** A site that the caller does not see is refused as one that does not exist. */
  @Transactional(readOnly = true)
  public GridSite visible(Caller caller, String name) {
    return visibleRow(caller, name).snapshot();
  }

  SiteRow visibleRow(Caller caller, String name) {
    return find(name)
        .filter(row -> row.snapshot().isVisibleTo(caller))
        .orElseThrow(
            () -> Refusal.missing("site '" + name + "' that you own or have been granted"));
  }

  SiteRow ownRow(Caller caller, String name) {
    SiteRow row = visibleRow(caller, name);
    caller.requireComputing();
    if (!row.snapshot().isOwnedBy(caller)) {
      throw Refusal.forbidden("only its owner may change site " + row.name);
    }
    return row;
  }

  Optional<SiteRow> find(String name) {
    return where("lower(name) = lower(:value)", Texts.line(name, "a site's name", 100));
  }

  Optional<SiteRow> where(String condition, String value) {
    return db
        .createQuery("from SiteRow where " + condition, SiteRow.class)
        .setParameter("value", value)
        .getResultList()
        .stream()
        .findFirst();
  }

  SiteRow create(Caller caller, String name) {
    caller.requireComputing();
    SiteRow row = new SiteRow(Texts.line(name, "a site's name", 100), caller.id(), false);
    if (find(row.name).isPresent()) {
      throw Refusal.conflict("there already is a site named " + row.name + "; choose another name");
    }
    if (db.createQuery("select count(*) from SiteRow where ownerId = :owner", Long.class)
            .setParameter("owner", caller.id())
            .getSingleResult()
        >= MAX_PER_OWNER) {
      throw Refusal.conflict("you own " + MAX_PER_OWNER + " sites; remove one first");
    }
    db.persist(row);
    return row;
  }
}
