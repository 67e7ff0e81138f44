package io.gridspan.portal.people;

import io.gridspan.core.Texts;
import io.gridspan.core.api.Page;
import io.gridspan.portal.common.Paging;
import io.gridspan.portal.common.Refusal;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Creates and changes accounts. */
@Service
@Transactional
public class People {
  static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._@-]{0,63}");
  private static final Pattern EMAIL = Pattern.compile("[\\w.!#$%&'*+/=?^`{|}~-]+@[A-Za-z0-9.-]+");

  private final EntityManager db;
  private final Users users;
  private final Passwords passwords;
  private final Settings settings;

  People(EntityManager db, Users users, Passwords passwords, Settings settings) {
    this.db = db;
    this.users = users;
    this.passwords = passwords;
    this.settings = settings;
  }

  /** A new account; a computing user's unless another role is named. */
  public record NewUser(String name, @Nullable Role role, @Nullable String email) {}

  /** An account, and the link by which its holder sets a password. */
  public record Invitation(UserView user, String link) {}

  /** What an administrator changes. An absent field stays as it is. */
  public record UserChange(
      @Nullable Role role,
      @Nullable String email,
      @Nullable Boolean disabled,
      @Nullable Long quotaBytes) {}

  public Invitation add(Caller caller, NewUser request) {
    caller.requireAdmin();
    String name = Texts.line(request.name(), "the user's name", 200);
    Texts.require(
        NAME.matcher(name).matches(),
        "a user's name has 1 to 64 letters, digits, '.', '_', '@' or '-', and starts with a letter"
            + " or digit");
    if (users.find(name).isPresent()) {
      throw Refusal.conflict("there already is a user named '" + name + "'");
    }
    Role role = Objects.requireNonNullElse(request.role(), Role.USER);
    User user = new User(name, email(request.email()), role, settings.size(Setting.QUOTA));
    db.persist(user);
    return new Invitation(user.view(), passwords.link(user.id));
  }

  /** For a password that was forgotten. The old one works until the link is used. */
  public Invitation invite(Caller caller, String name) {
    caller.requireAdmin();
    User user = users.named(name);
    return new Invitation(user.view(), passwords.link(user.id));
  }

  public UserView change(Caller caller, String name, UserChange change) {
    caller.requireAdmin();
    User user = users.named(name);
    Role role = Objects.requireNonNullElse(change.role(), user.role);
    boolean disabled = Objects.requireNonNullElse(change.disabled(), user.disabled);
    if (user.id == caller.id() && (role != Role.ADMIN || disabled)) {
      throw Refusal.conflict("you cannot demote or disable yourself; another administrator can");
    }
    long quota = Objects.requireNonNullElse(change.quotaBytes(), user.quotaBytes);
    Texts.require(quota >= 0 && quota <= 1L << 60, "a quota must be from 0 to 2^60 bytes");
    if (change.email() != null) {
      user.email = email(change.email());
    }
    if (disabled && !user.disabled) {
      users.drop(Token.Kind.LOGIN, user.id);
    }
    user.role = role;
    user.disabled = disabled;
    user.quotaBytes = quota;
    return user.view();
  }

  public UserView setEmail(Caller caller, @Nullable String address) {
    User user = users.get(caller.id());
    user.email = email(address);
    return user.view();
  }

  public Page<UserView> list(Caller caller, Paging paging) {
    caller.requireAdmin();
    TypedQuery<User> query = db.createQuery("from User where id > :cursor order by id", User.class);
    return Paging.map(paging.ascending(query, user -> user.id), User::view);
  }

  /** For other features, which decide themselves who may know. */
  public UserView get(long id) {
    return users.get(id).view();
  }

  /** As {@link #get}. */
  public UserView named(String name) {
    return users.named(name).view();
  }

  /** Empty if the account is disabled. */
  public Optional<Caller> active(long id) {
    return Optional.of(users.get(id)).filter(user -> !user.disabled).map(User::asCaller);
  }

  /** The first administrator who is not disabled; "admin" is created if there is none. */
  public UserView firstAdmin() {
    User admin =
        db.createQuery("from User where role = ADMIN and not disabled order by id", User.class)
            .setMaxResults(1)
            .getSingleResultOrNull();
    if (admin == null) {
      admin =
          users
              .find("admin")
              .orElseGet(() -> new User("admin", "", Role.ADMIN, settings.size(Setting.QUOTA)));
      admin.role = Role.ADMIN;
      admin.disabled = false;
      db.persist(admin);
    }
    return admin.view();
  }

  private static String email(@Nullable String text) {
    String address = Texts.line(text, "the e-mail address", 254);
    Texts.require(
        address.isEmpty() || EMAIL.matcher(address).matches(),
        "an e-mail address is written as name@example.org, not as '" + address + "'");
    return address;
  }
}
