package io.gridspan.gateway.files;

import io.gridspan.core.Daemons;
import io.gridspan.core.job.Outcome;
import io.gridspan.gateway.files.staging.Snapshot;
import io.gridspan.gateway.files.wire.Fault;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * When one site stages: inputs before its ranks start, and results before it says it has finished.
 */
public final class Staging {
  private final FileSettings settings;
  private final String site;
  private final boolean isHome;
  private final FileService service;
  private final CompletableFuture<Void> linkedToHome = new CompletableFuture<>();
  private volatile @Nullable Snapshot before;
  private volatile @Nullable Thread delivery;

  public Staging(FileSettings settings, String site, int self, FileService service) {
    this.settings = settings;
    this.site = site;
    this.service = service;
    isHome = self == settings.home();
  }

  public void onLinkUp(int other) {
    service.onLinkUp(other);
    if (other == settings.home()) {
      linkedToHome.complete(null);
    }
  }

  /** Blocks until the site's ranks may start. */
  public void beforeRanks() throws IOException, InterruptedException {
    try {
      if (!isHome && !settings.stageIn().isEmpty()) {
        awaitHome();
        service.courier().stageIn(settings.stageIn());
      }
    } catch (IOException e) {
      throw new IOException("cannot stage in: " + describe(e), e);
    }
    try {
      before = new Snapshot(settings.directory(), settings.stageOut());
    } catch (IOException e) {
      throw new IOException("cannot look for what --stage-out names: " + describe(e), e);
    }
  }

  /**
   * Returns whether results are now on their way home. If so, the outcome is passed on after them.
   */
  public boolean afterRanks(Outcome outcome, Consumer<Outcome> then) {
    Snapshot snapshot = before;
    if (snapshot == null || settings.stageOut().isEmpty()) {
      return false;
    }
    if (isHome) {
      service.admitResults(snapshot);
      return false;
    }
    Thread thread = Daemons.create("staging", () -> deliver(snapshot, outcome, then));
    delivery = thread;
    thread.start();
    return true;
  }

  public void close() {
    Thread thread = delivery;
    if (thread != null) {
      thread.interrupt();
    }
  }

  private void deliver(Snapshot snapshot, Outcome outcome, Consumer<Outcome> then) {
    try {
      awaitHome();
      service.courier().stageOut(settings.stageOut(), snapshot);
      then.accept(outcome);
    } catch (IOException e) {
      then.accept(
          new Outcome(
              outcome.status() == 0 ? 1 : outcome.status(),
              "site %s cannot stage out: %s. Its results are still in %s there"
                  .formatted(site, describe(e), settings.directory())));
    } catch (InterruptedException jobHasFailed) {
      Thread.currentThread().interrupt();
    }
  }

  private void awaitHome() throws InterruptedException {
    try {
      linkedToHome.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException("a link's arrival does not fail", e);
    }
  }

  private static String describe(IOException error) {
    IOException named =
        error instanceof FileSystemException e
            ? Fault.about(String.valueOf(e.getFile()), e)
            : error;
    return String.valueOf(named.getMessage());
  }
}
