package io.gridspan.agents.sandbox;

import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.core.job.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A sandbox without network or privileges. It dies with the <em>thread</em> that starts it, so that
 * thread must live as long as the job.
 */
public final class Bubblewrap implements Enclosure {
  private static final Duration TRIAL_LIMIT = Duration.ofSeconds(20);

  /** The rest of the agent's environment is its own business, and may hold its secrets. */
  private static final Pattern INHERITED =
      Pattern.compile(
          "PATH|LANG|LANGUAGE|LC_\\w+|TZ|USER|LOGNAME|(LD_)?LIBRARY_PATH|CPATH|PKG_CONFIG_PATH"
              + "|GRIDSPAN_(PART|PRELOAD)|(OMPI|OPAL|PRTE|MPICH|MPIR|HYDRA|I_MPI|UCX|FI|OMP)_\\w+");

  private final View view;
  private final Map<String, String> environment = new HashMap<>();

  private Bubblewrap(SiteEnvironment site, View view) {
    this.view = view;
    environment.putAll(site.variables());
    environment.keySet().removeIf(name -> !site.wasSet(name) && !INHERITED.matcher(name).matches());
    environment.putAll(Map.of("HOME", "/tmp", "TMPDIR", "/tmp"));
  }

  /**
   * Returns a sandbox that has just been seen to work.
   *
   * @throws IOException saying why there is none, for the site's owner
   */
  public static Bubblewrap tryOut(SiteEnvironment site, View view)
      throws IOException, InterruptedException {
    if (site.path().find("bwrap").isEmpty()) {
      throw new IOException("bubblewrap is not installed: there is no bwrap on PATH");
    }
    Bubblewrap sandbox = new Bubblewrap(site, view);
    Finished trial =
        Finished.run(
            sandbox.command(List.of(), Path.of("/dev/null")), sandbox.environment, TRIAL_LIMIT);
    if (trial.status() != 0) {
      throw new IOException(
          "bubblewrap does not work here; it needs unprivileged user namespaces. It said: "
              + trial.complaint());
    }
    return sandbox;
  }

  @Override
  public Path place(Mount mount) {
    return mount.inside();
  }

  @Override
  public boolean shows(Path installed) {
    return view.shows(installed);
  }

  @Override
  public Map<String, String> environment() {
    return Map.copyOf(environment);
  }

  @Override
  public List<String> command(List<Mount> mounts, Path script) {
    // Root would keep its capabilities without --cap-drop.
    List<String> words =
        new ArrayList<>(
            Words.split(
                "bwrap --unshare-all --cap-drop ALL --die-with-parent --new-session --proc /proc --dev /dev --tmpfs /tmp --symlink ../tmp /var/tmp"));
    words.addAll(view.options());
    for (Mount mount : mounts) {
      Collections.addAll(
          words,
          mount.writable() ? "--bind" : "--ro-bind",
          mount.outside().toString(),
          mount.inside().toString());
    }
    Collections.addAll(words, "--remount-ro", "/", "--chdir", "/", "/bin/sh", script.toString());
    return words;
  }
}
