package io.gridspan.portal;

import io.gridspan.portal.backup.Restore;
import io.gridspan.portal.common.Ports;
import io.gridspan.portal.database.DataLock;
import io.gridspan.portal.database.Database;
import io.gridspan.portal.database.DatabaseClaim;
import io.gridspan.portal.database.Server;
import io.gridspan.portal.operation.FirstAccess;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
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
    add(() -> DataLock.take(settings.data()));
    Restore.refuseIfUnfinished(settings.data());
    FirstAccess.markNotReady(settings.data());
    add(() -> () -> FirstAccess.markNotReady(settings.data()));
    Ports.free(settings.text(Setting.LISTEN), settings.port());
    Database database = add(() -> Server.start(settings)).database();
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
}
