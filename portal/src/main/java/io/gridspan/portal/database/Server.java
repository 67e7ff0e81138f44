package io.gridspan.portal.database;

import com.sun.security.auth.module.UnixSystem;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The database that the settings name. Closing it stops what had to be started for it. */
public final class Server implements Closeable {
  private final Database database;
  private final Closeable started;

  private Server(Database database, Closeable started) {
    this.database = database;
    this.started = started;
  }

  /** Makes the embedded database if there is none. The caller holds the {@link DataLock}. */
  public static Server start(Settings settings) throws IOException {
    if (settings.has(Setting.DATABASE_URL)) {
      return new Server(
          new Database(
              settings.text(Setting.DATABASE_URL),
              settings.text(Setting.DATABASE_USER),
              settings.text(Setting.DATABASE_PASSWORD)),
          () -> {});
    }
    EmbeddedPostgres postgres =
        EmbeddedPostgres.start(settings.data(), settings.text(Setting.DATABASE_PROGRAMS));
    return new Server(postgres.database(), postgres);
  }

  /** The database of a portal that may or may not be running. */
  public static Server visit(Settings settings) throws IOException {
    Path data = settings.data();
    if (settings.has(Setting.DATABASE_URL)) {
      return start(settings);
    }
    if (!EmbeddedPostgres.isIn(data)) {
      throw new IOException(data + " holds no database; set database.url as for the portal");
    }
    Optional<DataLock> free = DataLock.ifFree(data);
    if (free.isEmpty()) {
      return new Server(EmbeddedPostgres.running(data), () -> {});
    }
    DataLock lock = free.get();
    try {
      requireOwner(data.resolve(DataLock.FILE));
      Server own = start(settings);
      return new Server(
          own.database,
          () -> {
            try (lock) {
              own.close();
            }
          });
    } catch (IOException e) {
      lock.close();
      throw e;
    }
  }

  public Database database() {
    return database;
  }

  @Override
  public void close() throws IOException {
    started.close();
  }

  /** Root's server would leave files that the portal's cannot open. */
  private static void requireOwner(Path file) throws IOException {
    if (((Number) Files.getAttribute(file, "unix:uid")).longValue() != new UnixSystem().getUid()) {
      throw new IOException(
          "the portal is stopped, and only "
              + Files.getOwner(file).getName()
              + " may start its database; run this as that user");
    }
  }
}
