package io.gridspan.portal.store.archive;

import io.gridspan.core.agent.Task;
import io.gridspan.portal.settings.Setting;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.store.BlobStore;
import io.gridspan.portal.store.Intake;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Unpacks a user's archives into the store, against the quota and for few users at a time. */
public final class MeteredUnpacking {
  private final BlobStore store;
  private final Intake intake;
  private final long maxBytes;

  /** Unpacking takes memory. */
  private final Semaphore turns = new Semaphore(2, true);

  public MeteredUnpacking(BlobStore store, Intake intake, Settings settings) {
    this.store = store;
    this.intake = intake;
    maxBytes = settings.size(Setting.UNPACKED);
  }

  /** Returns the files of each. The archives share one limit, and give their own room back. */
  public List<List<Task.Input>> unpack(
      long user, List<Task.Input> archives, BlobStore.Batch batch) {
    long freed = archives.stream().mapToLong(Task.Input::size).sum();
    turns.acquireUninterruptibly();
    try (Intake.Meter quota = intake.open(user, 0, freed)) {
      Unpacker unpacker =
          new Unpacker((content, limit) -> batch.put(content, limit.andThen(quota)), maxBytes);
      return archives.stream()
          .map(file -> unpacker.unpack(store.path(file.sha256()), file.path()))
          .toList();
    } finally {
      turns.release();
    }
  }
}
