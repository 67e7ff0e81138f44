package io.gridspan.portal.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.job.JobPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.springframework.util.FileSystemUtils;
import org.tukaani.xz.XZInputStream;

/** Finds initdb and postgres: the machine's own, which get its updates, or else the bundled. */
final class PostgresPrograms {
  private static final int OLDEST = 14;
  private static final int BUNDLED = 18;
  private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) ([0-9]+)");

  private PostgresPrograms() {}

  /**
   * Returns their folder.
   *
   * @param choice a folder, "bundled", or empty for the best there is
   * @param needed the major version that wrote the data; empty if there is no data yet
   */
  static Path find(String choice, Optional<Integer> needed, Path data) throws IOException {
    TreeMap<Integer, Path> found = new TreeMap<>();
    if (!choice.equals("bundled")) {
      for (Path folder : choice.isEmpty() ? usualFolders() : List.of(data.resolve(choice))) {
        version(folder).ifPresent(version -> found.putIfAbsent(version, folder));
      }
    }
    found.keySet().removeIf(version -> version < OLDEST || !version.equals(needed.orElse(version)));
    if (!found.isEmpty()) {
      return found.lastEntry().getValue();
    }
    if ((choice.isEmpty() || choice.equals("bundled"))
        && needed.orElse(BUNDLED) == BUNDLED
        && "amd64".equals(System.getProperty("os.arch"))) {
      return unpack(data.resolve("postgres-programs-" + BUNDLED)).resolve("bin");
    }
    throw new IOException(
        needed
                .map(version -> "the database in " + data + " needs PostgreSQL " + version)
                .orElse("the portal needs PostgreSQL " + OLDEST + " or later")
            + ", which was not found; install it, or set database.programs to its bin folder");
  }

  private static List<Path> usualFolders() throws IOException {
    List<Path> folders = new ArrayList<>();
    for (String entry : System.getenv().getOrDefault("PATH", "").split(":", -1)) {
      if (entry.startsWith("/")) {
        folders.add(Path.of(entry));
      }
    }
    for (int version = OLDEST; version < OLDEST + 30; version++) {
      folders.add(Path.of("/usr/lib/postgresql/" + version + "/bin"));
      folders.add(Path.of("/usr/pgsql-" + version + "/bin"));
    }
    return folders;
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

  private static Path unpack(Path target) throws IOException {
    if (Files.isDirectory(target)) {
      return target;
    }
    Path draft = target.resolveSibling(target.getFileName() + ".new");
    FileSystemUtils.deleteRecursively(draft);
    try (InputStream packed =
            Objects.requireNonNull(
                PostgresPrograms.class.getResourceAsStream("/postgres-linux-x86_64.txz"));
        TarArchiveInputStream tar = new TarArchiveInputStream(new XZInputStream(packed))) {
      for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
        if (entry.isDirectory()) {
          continue;
        }
        Path file = draft.resolve(JobPath.normalize(entry.getName()));
        Files.createDirectories(file.resolveSibling(""));
        if (entry.isSymbolicLink()) {
          Files.createSymbolicLink(file, Path.of(entry.getLinkName()));
        } else {
          Files.copy(tar, file);
          Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        }
      }
    }
    return Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }
}
