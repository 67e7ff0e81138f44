package io.gridspan.portal.people;

import io.gridspan.core.Sizes;
import io.gridspan.portal.common.Refusal;
import jakarta.persistence.EntityManager;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Counts the bytes that each user has stored, within the transaction that stores or frees them. */
@Service
@Transactional
public class Quotas {
  private final EntityManager db;

  Quotas(EntityManager db) {
    this.db = db;
  }

  /** Negative for a user who is over the quota. */
  public long room(long user) {
    return db.createQuery("select quotaBytes - usedBytes from User where id = :id", Long.class)
        .setParameter("id", user)
        .getSingleResult();
  }

  /** Counts the bytes, or refuses them. */
  public void charge(long user, long bytes) {
    adjust(user, bytes);
    if (room(user) < 0) {
      throw exceeded(user);
    }
  }

  /** Counts bytes that must not be refused, or with a negative number frees them. */
  public void adjust(long user, long bytes) {
    db.createQuery("update User set usedBytes = usedBytes + :bytes where id = :id")
        .setParameter("bytes", bytes)
        .setParameter("id", user)
        .executeUpdate();
  }

  public Refusal exceeded(long user) {
    return Refusal.tooLarge(
        "this does not fit in your quota of "
            + Sizes.format(db.find(User.class, user).quotaBytes)
            + "; delete old jobs or traces, or ask an administrator for more");
  }
}
