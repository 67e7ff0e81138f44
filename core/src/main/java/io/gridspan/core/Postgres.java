package io.gridspan.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The PostgreSQL servers that a portal could run on this machine. */
public final class Postgres {
  public static final int OLDEST = 14;

  /** The version that comes with the portal. */
  public static final int BUNDLED = 18;

  private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) ([0-9]+)");

  private Postgres() {}

  public static boolean bundleRunsHere() {
    return "amd64".equals(System.getProperty("os.arch"));
  }

  /** Looks on PATH, and where Debian's and Red Hat's packages go. */
  public static NavigableMap<Integer, Path> installed(Map<String, String> environment)
      throws IOException {
    List<Path> folders = new ArrayList<>();
    for (String entry : environment.getOrDefault("PATH", "").split(":", -1)) {
      if (entry.startsWith("/")) {
        folders.add(Path.of(entry));
      }
    }
    for (int version = OLDEST; version < OLDEST + 30; version++) {
      folders.add(Path.of("/usr/lib/postgresql/" + version + "/bin"));
      folders.add(Path.of("/usr/pgsql-" + version + "/bin"));
    }
    return in(folders);
  }

  /** For each major version that is new enough, the first folder with its initdb and postgres. */
  public static NavigableMap<Integer, Path> in(List<Path> folders) throws IOException {
    NavigableMap<Integer, Path> found = new TreeMap<>();
    for (Path folder : folders) {
      version(folder).ifPresent(version -> found.putIfAbsent(version, folder));
    }
    return found.tailMap(OLDEST, true);
  }

  private static Optional<Integer> version(Path folder) throws IOException {
    Path postgres = folder.resolve("postgres");
    if (!Files.isExecutable(postgres) || !Files.isExecutable(folder.resolve("initdb"))) {
      return Optional.empty();
    }
    Process process =
        new ProcessBuilder(postgres.toString(), "--version").redirectErrorStream(true).start();
    Matcher version = VERSION.matcher(new String(process.getInputStream().readAllBytes(), UTF_8));
    return version.find() ? Optional.of(Integer.valueOf(version.group(1))) : Optional.empty();
  }
}
