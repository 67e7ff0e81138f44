package io.gridspan.portal.mail;

import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import jakarta.persistence.EntityManager;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Takes letters within the transaction that they tell of, so that neither is without the other. */
@Service
public class Outbox {
  private final EntityManager db;
  private final Settings settings;

  Outbox(EntityManager db, Settings settings) {
    this.db = db;
    this.settings = settings;
  }

  public boolean isEnabled() {
    return settings.has(Setting.MAIL_HOST);
  }

  @Transactional
  public void add(String recipient, String subject, String body) {
    if (isEnabled() && !recipient.isEmpty()) {
      db.persist(new Letter(recipient, subject, body));
    }
  }

  public long waiting() {
    return db.createQuery("select count(*) from Letter", Long.class).getSingleResult();
  }
}
