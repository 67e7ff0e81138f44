package io.gridspan.gateway.archive;

import io.gridspan.core.Daemons;
import io.gridspan.core.FileErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/**
 * Writes records to the disk as they come, on a thread of its own. When it must stop, all ranks'
 * records end at about the same time.
 */
public final class Spool {
  /** In place of a stream's number. */
  public static final int NOTES = -1;

  /** An archive takes about three times the room of its records. */
  private static final int ARCHIVE_FACTOR = 4;

  private static final long SPARE_BYTES = 2 << 20;
  private static final long BYTES_PER_LOOK = 128 << 10;

  private final Chains file;
  private final Path folder;
  private final long limitBytes;
  private final Consumer<String> log;
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(task -> Daemons.create("spool", task));

  /** Those that a full disk had no room for. */
  private final List<Note> unwritten = new ArrayList<>();

  private long nextLook;
  private volatile boolean ended;

  Spool(Chains file, Path folder, long limitBytes, Consumer<String> log) {
    this.file = file;
    this.folder = folder;
    this.limitBytes = limitBytes;
    this.log = log;
  }

  static int chainOf(int stream) {
    return stream - NOTES;
  }

  /** Completes when the bytes are written, or dropped because the recording has ended. */
  public CompletableFuture<Void> append(int stream, byte[] bytes) {
    return CompletableFuture.runAsync(() -> write(stream, bytes), writer);
  }

  public void note(Note note) {
    append(NOTES, note.encode());
  }

  public boolean hasEnded() {
    return ended;
  }

  /** Returns when all is written, with the notes that could not be. */
  List<Note> close(Note.Finished last) {
    CompletableFuture.runAsync(() -> end(last), writer).join();
    writer.shutdown();
    return unwritten;
  }

  private void write(int stream, byte[] bytes) {
    if (ended) {
      return;
    }
    if (file.size() + bytes.length > limitBytes) {
      stop("the records have reached their limit of " + limitBytes + " bytes");
    } else if (isDiskNearlyFull()) {
      stop("the disk is nearly full");
    } else {
      try {
        file.append(chainOf(stream), bytes, bytes.length);
      } catch (IOException e) {
        stop("the records cannot be written: " + FileErrors.describe(e));
      }
    }
  }

  private boolean isDiskNearlyFull() {
    if (file.size() < nextLook) {
      return false;
    }
    nextLook = file.size() + BYTES_PER_LOOK;
    // Some file systems do not know their size.
    return folder.toFile().getTotalSpace() > 0
        && folder.toFile().getUsableSpace() < ARCHIVE_FACTOR * file.size() + SPARE_BYTES;
  }

  private void stop(String why) {
    log.accept("the recording ends here, and the job goes on: " + why);
    end(new Note.Stopped(why));
  }

  private void end(Note note) {
    ended = true;
    try {
      byte[] bytes = note.encode();
      file.append(chainOf(NOTES), bytes, bytes.length);
    } catch (IOException e) {
      unwritten.add(note);
    }
  }
}
