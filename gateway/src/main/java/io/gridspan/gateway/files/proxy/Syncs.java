package io.gridspan.gateway.files.proxy;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts files on the disk, on a thread of its own, so that reads and writes go on meanwhile. */
public final class Syncs {
  /** A sync starts after so many bytes by itself, which leaves little for the one at the end. */
  private static final long EARLY_BYTES = 8 << 20;

  /** What one file has that is not on the disk. */
  static final class State {
    private final FileChannel file;
    private @Nullable Path newIn;
    private boolean isChanged;
    private long bytes;
    private int running;

    /** The system reports a failed write-back once, so it is kept until somebody asks. */
    private @Nullable IOException failure;

    /** The folder is given if the file may be new in it. */
    State(FileChannel file, @Nullable Path newIn) {
      this.file = file;
      this.newIn = newIn;
      isChanged = newIn != null;
    }

    void onWritten(long more) {
      isChanged = true;
      bytes += more;
    }
  }

  private final Executor disk;
  private final Executor own;

  /** The disk's executor runs its tasks in order. The other is the caller's. */
  Syncs(Executor disk, Executor own) {
    this.disk = disk;
    this.own = own;
  }

  void startIfDue(State state) {
    if (state.bytes >= EARLY_BYTES && state.running == 0) {
      start(state, () -> {});
    }
  }

  void sync(State state, Consumer<Optional<IOException>> then) {
    start(
        state,
        () -> {
          Optional<IOException> failure = Optional.ofNullable(state.failure);
          state.failure = null;
          then.accept(failure);
        });
  }

  private void start(State state, Runnable then) {
    boolean isChanged = state.isChanged;
    Path folder = state.newIn;
    state.isChanged = false;
    state.newIn = null;
    state.bytes = 0;
    state.running++;
    disk.execute(
        () -> {
          IOException failure = isChanged ? force(state.file, folder) : null;
          own.execute(
              () -> {
                state.running--;
                state.failure = failure == null ? state.failure : failure;
                then.run();
              });
        });
  }

  private static @Nullable IOException force(FileChannel file, @Nullable Path folder) {
    try {
      file.force(false);
    } catch (IOException e) {
      return e;
    }
    if (folder != null) {
      forceFolder(folder);
    }
    return null;
  }

  /** Makes the names in a folder last. */
  public static void forceFolder(Path folder) {
    // Through ".", which only a folder has: a pipe in its place would never open.
    try (FileChannel entries = FileChannel.open(folder.resolve("."))) {
      entries.force(true);
    } catch (IOException notEverywhere) {
      // Some network file systems cannot, and need not, sync a folder.
    }
  }
}
