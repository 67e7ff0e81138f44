package io.gridspan.portal.backup;

import io.gridspan.core.FileTrees;
import io.gridspan.core.PrivateFiles;
import io.gridspan.core.Version;
import io.gridspan.portal.database.DataLock;
import io.gridspan.portal.database.Database;
import io.gridspan.portal.database.DatabaseClaim;
import io.gridspan.portal.database.Server;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationVersion;

/**
 * Fills a new data folder and an empty database from a backup. The schema comes from the migrations
 * up to the backup's own, and the portal's next start applies the later ones.
 */
public final class Restore {
  /** Is in the data folder for as long as that is half filled. */
  private static final String UNFINISHED = "restoring";

  /** What a folder may hold, and still count as new. */
  private static final Set<String> HARMLESS = Set.of(Settings.FILE, DataLock.FILE, "lost+found");

  /** Reads the settings, which may themselves come from the backup. */
  public interface Configuration {
    Settings of(Path data) throws IOException;
  }

  private final BackupFile backup;
  private final Manifest manifest;
  private final Consumer<String> warnings;

  private Restore(BackupFile backup, Consumer<String> warnings) {
    this.backup = backup;
    this.warnings = warnings;
    manifest = backup.manifest();
  }

  /** Returns what was restored, in words. A failure leaves the folder's contents as they were. */
  @SuppressWarnings("try") // The lock is only held.
  public static String run(
      Path file, Path folder, Configuration configuration, Consumer<String> warnings)
      throws IOException {
    requireNew(folder);
    try (BackupFile backup = BackupFile.open(file)) {
      Path data = PrivateFiles.createFolders(folder).toRealPath();
      try (DataLock lock = DataLock.take(data)) {
        // Again, since the backup took time to read.
        requireNew(data);
        new Restore(backup, warnings).into(data, configuration);
      }
      return backup.manifest().summary();
    }
  }

  public static void refuseIfUnfinished(Path data) throws IOException {
    if (Files.exists(data.resolve(UNFINISHED))) {
      throw new IOException(
          "a restore into " + data + " has not finished; empty that folder, and restore again");
    }
  }

  private static void requireNew(Path data) throws IOException {
    refuseIfUnfinished(data);
    if (Files.exists(data)
        && !(Files.isDirectory(data)
            && list(data).stream()
                .allMatch(file -> HARMLESS.contains(file.getFileName().toString())))) {
      throw new IOException(data + " is not an empty folder; give --data a new one");
    }
  }

  private void into(Path data, Configuration configuration) throws IOException {
    List<Path> before = list(data);
    Path mark = data.resolve(UNFINISHED);
    try {
      PrivateFiles.replace(mark, "");
      backup.unpack(data);
      fillDatabase(configuration.of(data));
    } catch (IOException | RuntimeException e) {
      for (Path file : list(data)) {
        if (!before.contains(file) && !file.equals(mark)) {
          FileTrees.delete(file);
        }
      }
      Files.deleteIfExists(mark);
      throw e;
    }
    Files.delete(mark);
    PrivateFiles.syncFolder(data);
    manifest.gaps().forEach(gap -> warnings.accept("the backup lacks " + gap));
  }

  @SuppressWarnings("try") // The claim is only held.
  private void fillDatabase(Settings settings) throws IOException {
    try (Server server = Server.start(settings);
        Connection connection = server.database().open()) {
      Tables tables = new Tables(connection);
      if (!tables.isEmpty()) {
        throw new IOException(
            "the database %s is not empty; name an empty one in %s, or leave that file blank for the embedded one"
                .formatted(server.database(), settings.data().resolve(Settings.FILE)));
      }
      try (DatabaseClaim claim = DatabaseClaim.take(server.database())) {
        makeSchema(server.database());
        connection.setAutoCommit(false);
        fill(tables);
        connection.commit();
      }
    } catch (SQLException | FlywayException e) {
      throw new IOException("the database does not take the backup: " + e.getMessage(), e);
    }
  }

  private void makeSchema(Database database) throws IOException {
    MigrationVersion wanted = MigrationVersion.fromVersion(manifest.schema());
    var flyway =
        Flyway.configure().dataSource(database.url(), database.user(), database.password());
    if (manifest.format() != Manifest.FORMAT
        || Stream.of(flyway.load().info().all())
            .noneMatch(migration -> wanted.equals(migration.getVersion()))) {
      throw new IOException(
          "the backup comes from a newer gridspan (%s, and this is %s); restore it with that one"
              .formatted(manifest.gridspan(), Version.current()));
    }
    flyway.target(wanted).load().migrate();
  }

  private void fill(Tables tables) throws IOException, SQLException {
    tables.execute("set statement_timeout = 0");
    List<String> keys = tables.dropForeignKeys();
    List<String> names = tables.names();
    for (String table : names) {
      try (InputStream in = backup.table(table)) {
        if (tables.copyIn(table, in) != manifest.rows().getOrDefault(table, -1L)) {
          throw new IOException("the backup's table " + table + " has a wrong number of rows");
        }
      }
    }
    for (String key : keys) {
      tables.execute(key);
    }
    for (Map.Entry<String, Long> sequence : manifest.sequences().entrySet()) {
      tables.setSequence(sequence.getKey(), sequence.getValue());
    }
    for (String table : manifest.rows().keySet()) {
      if (!names.contains(table)) {
        warnings.accept("the table " + table + " is not gridspan's, and stays in the backup");
      }
    }
    tables.execute("analyze");
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
