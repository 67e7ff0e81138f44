package io.gridspan.portal.operation;

import io.gridspan.core.PrivateFiles;
import io.gridspan.portal.people.ApiTokens;
import io.gridspan.portal.people.Caller;
import io.gridspan.portal.people.Passwords;
import io.gridspan.portal.people.People;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Gives whoever can read the data folder an administrator's token, and a way to log in. */
@Component
public class FirstAccess {
  private static final String TOKEN_FILE = "admin-token";

  /** Holds the token while the portal is not ready, so that the other name can tell that it is. */
  public static final String KEPT_FILE = "admin-token.kept";

  private final Settings settings;
  private final People people;
  private final ApiTokens tokens;
  private final Passwords passwords;

  FirstAccess(Settings settings, People people, ApiTokens tokens, Passwords passwords) {
    this.settings = settings;
    this.people = people;
    this.tokens = tokens;
    this.passwords = passwords;
  }

  public static void markNotReady(Path data) throws IOException {
    Files.deleteIfExists(data.resolve(TOKEN_FILE));
  }

  public Caller admin() {
    return people.active(people.firstAdmin().id()).orElseThrow();
  }

  /** Empty if the administrator has a password, unless it is to be reset. */
  public Optional<String> link(Caller admin, boolean reset) {
    return reset || !people.get(admin.id()).hasPassword()
        ? Optional.of(passwords.link(admin.id()))
        : Optional.empty();
  }

  /** The token stays the same from start to start, until it is revoked. */
  public void markReady(Caller admin) throws IOException {
    Path kept = settings.data().resolve(KEPT_FILE);
    String token = Files.exists(kept) ? Files.readString(kept).strip() : "";
    if (tokens.authenticate(token).filter(Caller::isAdmin).isEmpty()) {
      token = tokens.issue(admin, new ApiTokens.NewToken("the file " + TOKEN_FILE, 0)).token();
      PrivateFiles.replace(kept, token + "\n");
    }
    PrivateFiles.replace(settings.data().resolve(TOKEN_FILE), token + "\n");
  }
}
