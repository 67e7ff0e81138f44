package io.gridspan.agents.sandbox;

import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.core.FilePaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The site's files that a sandbox shows: the system's software and the readable folders, less what
 * is hidden.
 */
public final class View {
  private static final List<Path> SYSTEM =
      Stream.of("/usr", "/etc", "/opt", "/sys", "/bin", "/sbin", "/lib", "/lib32", "/lib64")
          .map(Path::of)
          .toList();

  private final List<Path> roots = new ArrayList<>();
  private final List<Path> secrets = new ArrayList<>();

  /** A readable folder may lie in the home folder, but not in one that is hidden. */
  public View(List<String> readable, List<String> hidden, SiteEnvironment site) throws IOException {
    hidden.forEach(path -> secrets.add(FilePaths.real(Path.of(path))));
    SYSTEM.stream().filter(Files::exists).forEach(roots::add);
    for (String name : readable) {
      Path folder = Path.of(name).normalize();
      Path real = FilePaths.real(folder);
      if (real.getNameCount() == 0
          || real.startsWith("/proc")
          || secrets.stream().anyMatch(real::startsWith)) {
        throw new IOException(
            "jobs may not read " + name + "; take it out of the site's readable folders");
      }
      if (Files.exists(folder)) {
        roots.add(folder);
      }
    }
    roots.sort(Comparator.comparingInt(Path::getNameCount));
    for (String name :
        List.of(site.before().getOrDefault("HOME", ""), System.getProperty("user.home"))) {
      Path real = FilePaths.real(Path.of(name));
      // Some service accounts have / or /bin for a home.
      if (name.startsWith("/")
          && SYSTEM.stream().map(FilePaths::real).noneMatch(root -> root.startsWith(real))) {
        secrets.add(real);
      }
    }
    secrets.addAll(Privileged.in(Path.of("/etc")));
  }

  boolean shows(Path file) {
    Path real = FilePaths.real(file);
    return roots.stream().anyMatch(file.normalize()::startsWith)
        && roots.stream()
            .map(FilePaths::real)
            .anyMatch(
                root ->
                    real.startsWith(root) && secretsIn(root).stream().noneMatch(real::startsWith));
  }

  /** Bubblewrap's options, in which a later mount covers an earlier. */
  List<String> options() {
    List<String> words = new ArrayList<>();
    for (Path root : roots) {
      Path real = FilePaths.real(root);
      if (SYSTEM.contains(root) && !real.equals(root) && real.startsWith("/usr")) {
        Collections.addAll(words, "--symlink", real.toString(), root.toString());
        continue;
      }
      Collections.addAll(
          words,
          real.startsWith("/dev") ? "--dev-bind" : "--ro-bind",
          real.toString(),
          root.toString());
      for (Path secret : secretsIn(real)) {
        String place = root.resolve(real.relativize(secret)).toString();
        words.addAll(
            Files.isDirectory(secret)
                ? List.of("--tmpfs", place)
                : List.of("--ro-bind", "/dev/null", place));
      }
    }
    return words;
  }

  /** Without those that lie inside another. */
  private List<Path> secretsIn(Path root) {
    List<Path> within =
        secrets.stream()
            .filter(secret -> secret.startsWith(root) && Files.exists(secret))
            .distinct()
            .toList();
    return within.stream()
        .filter(
            secret ->
                within.stream()
                    .noneMatch(other -> !other.equals(secret) && secret.startsWith(other)))
        .toList();
  }
}
