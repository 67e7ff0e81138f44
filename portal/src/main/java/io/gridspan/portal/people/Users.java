package io.gridspan.portal.people;

import io.gridspan.portal.common.Refusal;
import jakarta.persistence.EntityManager;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Looks up accounts and drops their tokens, within the caller's transaction. */
@Component
class Users {
  private final EntityManager db;

  Users(EntityManager db) {
    this.db = db;
  }

  User get(long id) {
    return db.find(User.class, id);
  }

  Optional<User> find(String name) {
    if (!People.NAME.matcher(name).matches()) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        db.createQuery("from User where lower(name) = lower(:name)", User.class)
            .setParameter("name", name)
            .getSingleResultOrNull());
  }

  User named(String name) {
    return find(name).orElseThrow(() -> Refusal.missing("user named '" + name + "'"));
  }

  void drop(Token.Kind kind, long user) {
    db.createQuery("delete Token where userId = :user and kind = :kind")
        .setParameter("user", user)
        .setParameter("kind", kind)
        .executeUpdate();
  }
}
