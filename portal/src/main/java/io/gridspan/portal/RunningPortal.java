package io.gridspan.portal;

import io.gridspan.portal.common.Ports;
import io.gridspan.portal.database.Database;
import io.gridspan.portal.database.DatabaseClaim;
import io.gridspan.portal.database.EmbeddedPostgres;
import io.gridspan.portal.operation.FirstAccess;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts what a portal consists of, in order, and stops it in the opposite order. */
final class RunningPortal {
  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private boolean stopped;

  private interface Step<T> {
    T run() throws IOException;
  }

  /** Returns the application, which is serving. */
  ConfigurableApplicationContext start(Settings settings) throws IOException {
    add(() -> lock(settings.data()));
    FirstAccess.markNotReady(settings.data());
    add(() -> () -> FirstAccess.markNotReady(settings.data()));
    Ports.free(settings.text(Setting.LISTEN), settings.port());
    Database database = database(settings);
    add(() -> DatabaseClaim.take(database));
    return add(() -> PortalApplication.start(settings, database));
  }

  /** Waits for the step that is under way. */
  synchronized void stop() {
    stopped = true;
    while (!started.isEmpty()) {
      try {
        started.pop().close();
      } catch (Exception e) {
        System.err.println("gridspan: " + e.getMessage());
      }
    }
  }

  private synchronized <T extends AutoCloseable> T add(Step<T> step) throws IOException {
    if (stopped) {
      throw new IOException("stopped before it was ready");
    }
    T part = step.run();
    started.push(part);
    return part;
  }

  private Database database(Settings settings) throws IOException {
    if (settings.has(Setting.DATABASE_URL)) {
      return new Database(
          settings.text(Setting.DATABASE_URL),
          settings.text(Setting.DATABASE_USER),
          settings.text(Setting.DATABASE_PASSWORD));
    }
    String programs = settings.text(Setting.DATABASE_PROGRAMS);
    return add(() -> EmbeddedPostgres.start(settings.data(), programs)).database();
  }

  private static FileChannel lock(Path data) throws IOException {
    FileChannel file =
        FileChannel.open(data.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    // A portal that was killed a moment ago may still be going.
    for (int attempt = 0; file.tryLock() == null; attempt++) {
      if (attempt == 20) {
        file.close();
        throw new IOException("another portal is using " + data + "; stop it, or give --data");
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
    }
    return file;
  }
}
