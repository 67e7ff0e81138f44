package io.gridspan.agents.host;

import io.gridspan.gateway.launch.SearchPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a site's set-up lines leave behind.
 *
 * @param before the environment that they started from
 * @param limits commands of sh that repeat the soft limits that they set
 */
public record SiteEnvironment(
    Map<String, String> before, Map<String, String> variables, String limits) {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

  /** Any other variable of gridspan's may be a secret of the agent or the portal. */
  private static final Pattern HARMLESS =
      Pattern.compile("GRIDSPAN_(CACHE|CFLAGS|PRELOAD|TRANSPORT|TLS|JAVA_OPTIONS)");

  private static final Set<String> OF_THE_SHELL = Set.of("_", "PWD", "OLDPWD", "SHLVL");

  /**
   * The command "module" is a shell function, which a service does not inherit. The trap leaves
   * failures inside sourced files to their authors, who never expected set -e.
   */
  private static final String PROLOGUE =
      """
      for file in /etc/profile.d/{modules,lmod,z00_lmod}.sh; do
        if ! type module &>/dev/null && [[ -r $file ]]; then . "$file"; fi
      done
      trap '((${#BASH_SOURCE[@]} > 1)) || { echo "set-up line $((LINENO - gridspan_line)) failed" >&2; exit 1; }' ERR; gridspan_line=$LINENO
      """;

  private static final String EPILOGUE =
      """
      for flag in c l n s v; do printf 'ulimit -S -%s %s 2>/dev/null\\n' $flag "$(ulimit -S -$flag)"; done >&7
      printf '\\0' >&7
      /usr/bin/env -0 >&7
      """;

  /** This process's environment, as its caller had it and without gridspan's secrets. */
  public static Map<String, String> inherited() {
    Map<String, String> environment = CallerEnvironment.restore(System.getenv());
    environment
        .keySet()
        .removeIf(name -> name.startsWith("GRIDSPAN_") && !HARMLESS.matcher(name).matches());
    return environment;
  }

  /** Runs the lines. The message of a failure is for the site's owner. */
  public static SiteEnvironment after(String setup, Map<String, String> before)
      throws IOException, InterruptedException {
    if (setup.isBlank()) {
      return new SiteEnvironment(Map.copyOf(before), Map.copyOf(before), "");
    }
    // In a file, since the lines may hold a licence key that a command line would show.
    Path script = Files.createTempFile("gridspan-setup-", ".sh");
    try {
      Files.writeString(script, "exec 7>&1 >&2; " + asScript(setup) + EPILOGUE);
      Finished shell = Finished.run(List.of("bash", script.toString()), before, TIME_LIMIT);
      if (shell.status() != 0 || !shell.out().contains("\0")) {
        String complaint =
            new Finished(shell.status(), "", shell.err().replace(script + ": ", "")).complaint();
        throw new IOException("the site's set-up lines failed: " + complaint);
      }
      return parse(before, shell.out().split("\0", -1));
    } finally {
      Files.deleteIfExists(script);
    }
  }

  /** The start of a bash script that runs the lines, and exits if one of them fails. */
  public static String asScript(String setup) {
    return setup.isBlank() ? "" : PROLOGUE + setup + "\n\ntrap - ERR; set +eux\n";
  }

  /** Never looks in a job's folder, even if PATH holds ".". */
  public SearchPath path() {
    return new SearchPath(Path.of("/"), variables);
  }

  /** Whether the variable is the work of the set-up lines. */
  public boolean wasSet(String name) {
    return !Objects.equals(variables.get(name), before.get(name));
  }

  @Override
  public String toString() {
    return "a site's environment";
  }

  private static SiteEnvironment parse(Map<String, String> before, String[] fields) {
    Map<String, String> variables = new HashMap<>();
    for (int i = 1; i < fields.length; i++) {
      int equals = fields[i].indexOf('=');
      if (equals > 0) {
        variables.put(fields[i].substring(0, equals), fields[i].substring(equals + 1));
      }
    }
    variables.keySet().removeAll(OF_THE_SHELL);
    return new SiteEnvironment(Map.copyOf(before), Map.copyOf(variables), fields[0]);
  }
}
