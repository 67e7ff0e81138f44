package io.gridspan.agents.host;

import java.util.HashMap;
import java.util.Map;

/**
 * The environment as the user had it. The script starts Java in a UTF-8 locale, without which Java
 * would damage arguments and paths that are not ASCII; the ranks must not inherit that.
 */
public final class CallerEnvironment {
  /** The user's LC_ALL after a '=', or empty if there was none. */
  private static final String SAVED = "GRIDSPAN_CALLER_LC_ALL";

  private CallerEnvironment() {}

  public static Map<String, String> restore(Map<String, String> own) {
    Map<String, String> environment = new HashMap<>(own);
    String saved = environment.remove(SAVED);
    if (saved != null && saved.isEmpty()) {
      environment.remove("LC_ALL");
    } else if (saved != null) {
      environment.put("LC_ALL", saved.substring(1));
    }
    return environment;
  }
}
