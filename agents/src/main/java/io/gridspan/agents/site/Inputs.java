package io.gridspan.agents.site;

import io.gridspan.agents.http.Refusal;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.FileErrors;
import io.gridspan.core.Sha256;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.JobPath;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Fetches a part's files, going on where an earlier attempt broke off. */
final class Inputs {
  private static final int BUFFER_BYTES = 256 * 1024;

  /** A failure that asking the portal again would not mend. */
  static final class Unobtainable extends Exception {
    Unobtainable(Task.Input input, String problem) {
      super("cannot fetch " + input.path() + ": " + problem);
    }
  }

  private final AgentApi api;
  private final PartFolder folder;
  private final BooleanSupplier stopped;
  private final Set<String> complete = new HashSet<>();

  Inputs(AgentApi api, PartFolder folder, BooleanSupplier stopped) {
    this.api = api;
    this.folder = folder;
    this.stopped = stopped;
  }

  /** Returns early if the part is stopped. An IOException is the network's, and may pass. */
  void fetch(List<Task.Input> inputs) throws IOException, Unobtainable {
    for (Task.Input input : inputs) {
      if (!stopped.getAsBoolean() && !complete.contains(input.path())) {
        fetch(input);
        complete.add(input.path());
      }
    }
  }

  private void fetch(Task.Input input) throws IOException, Unobtainable {
    try {
      Path file = folder.work().resolve(JobPath.normalize(input.path()));
      try (FileChannel out = onDisk(() -> open(file))) {
        boolean resumed = out.size() > 0;
        download(input, out);
        if (resumed && !stopped.getAsBoolean() && !isIntact(file, input)) {
          download(input, out.truncate(0));
        }
      }
      if (!stopped.getAsBoolean() && !isIntact(file, input)) {
        throw new Unobtainable(input, "it does not match its checksum");
      }
      file.toFile().setExecutable(input.executable());
    } catch (UncheckedIOException e) {
      throw new Unobtainable(input, FileErrors.describe(Objects.requireNonNull(e.getCause())));
    } catch (IllegalArgumentException e) {
      throw new Unobtainable(input, String.valueOf(e.getMessage()));
    } catch (Refusal refusal) {
      if (Refusal.mayPassAtKnownAddress(refusal) || refusal.status() == 401) {
        throw refusal;
      }
      throw new Unobtainable(input, String.valueOf(refusal.getMessage()));
    }
  }

  private void download(Task.Input input, FileChannel out) throws IOException {
    if (out.size() >= input.size()) {
      return;
    }
    OutputStream file = Channels.newOutputStream(out);
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream in = api.input(folder.id(), input.sha256(), out.size())) {
      while (out.size() < input.size() && !stopped.getAsBoolean()) {
        int count = in.read(buffer);
        if (count < 0) {
          throw new EOFException("the portal broke off " + input.path());
        }
        onDisk(
            () -> {
              file.write(buffer, 0, count);
              return count;
            });
      }
    }
  }

  private static FileChannel open(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private static boolean isIntact(Path file, Task.Input input) {
    return onDisk(() -> Sha256.ofFile(file)).equalsIgnoreCase(input.sha256());
  }

  private interface DiskWork<T> {
    T run() throws IOException;
  }

  /** Sets the disk's failures apart from the network's. */
  private static <T> T onDisk(DiskWork<T> work) {
    try {
      return work.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
