package io.gridspan.portal.database;

import io.gridspan.core.Folders;
import io.gridspan.core.Postgres;
import io.gridspan.core.job.JobPath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.springframework.util.FileSystemUtils;
import org.tukaani.xz.XZInputStream;

/** Finds initdb and postgres: the machine's own, which get its updates, or else the bundled. */
final class PostgresPrograms {
  private PostgresPrograms() {}

  /**
   * Returns their folder.
   *
   * @param choice a folder, "bundled", or empty for the best there is
   * @param needed the major version that wrote the data; empty if there is no data yet
   */
  static Path find(String choice, Optional<Integer> needed, Path data) throws IOException {
    NavigableMap<Integer, Path> found =
        switch (choice) {
          case "" -> Postgres.installed(System.getenv());
          case "bundled" -> Postgres.in(List.of());
          default -> Postgres.in(List.of(data.resolve(choice)));
        };
    found.keySet().removeIf(version -> !version.equals(needed.orElse(version)));
    if (!found.isEmpty()) {
      return found.lastEntry().getValue();
    }
    if ((choice.isEmpty() || choice.equals("bundled"))
        && needed.orElse(Postgres.BUNDLED) == Postgres.BUNDLED
        && Postgres.bundleRunsHere()) {
      if (!Folders.allowsExecution(data)) {
        throw new IOException(
            "PostgreSQL cannot run from "
                + data
                + ", which is mounted noexec; give --data another folder, or install PostgreSQL");
      }
      return unpack(data.resolve("postgres-programs-" + Postgres.BUNDLED)).resolve("bin");
    }
    throw new IOException(
        needed
                .map(version -> "the database in " + data + " needs PostgreSQL " + version)
                .orElse("the portal needs PostgreSQL " + Postgres.OLDEST + " or later")
            + ", which was not found; install it, or set database.programs to its bin folder");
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
