package io.gridspan.agents.client;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import io.gridspan.core.api.FileView;
import io.gridspan.core.api.JobState;
import io.gridspan.core.api.JobView;
import io.gridspan.core.job.JobPath;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Fetches a job's results into a folder. The job chose their names, so none is trusted to stay
 * inside it. A file gets its name only when it is complete and its checksum is right.
 */
public final class Download {
  private final JobApi api;
  private final long job;
  private final Path folder;

  public Download(JobApi api, long job, Path folder) {
    this.api = api;
    this.job = job;
    this.folder = folder;
  }

  /** Goes on after a file that it cannot save, and returns whether there was none. */
  public boolean run(Consumer<Path> onSaved, Consumer<String> log) throws IOException {
    JobView view = api.job(job);
    JobState state = view.state();
    if (!state.isFinal()) {
      throw new IOException(
          "job %d is %s, and has its results only when it has ended; 'gridspan logs %d --follow' waits"
              .formatted(job, state, job));
    }
    List<FileView> files = api.results(job);
    try {
      Files.createDirectories(Files.exists(folder) ? folder.toRealPath() : folder);
    } catch (IOException e) {
      throw new LocalFailure("make the folder", folder, e);
    }
    boolean complete = JobSummary.isWhole(view, log);
    if (complete && files.isEmpty()) {
      log.accept("job " + job + " left no files; 'gridspan logs " + job + "' prints its output");
    }
    for (FileView file : files) {
      try {
        onSaved.accept(save(file));
      } catch (LocalFailure | IllegalArgumentException e) {
        log.accept(String.valueOf(e.getMessage()));
        complete = false;
      }
    }
    return complete;
  }

  private Path save(FileView file) throws IOException {
    Path target = makeRoomFor(Path.of(JobPath.normalize(file.path())));
    try (Unfinished unfinished = new Unfinished(file, target)) {
      api.fetch(job, file, unfinished);
      unfinished.finish();
    }
    return target;
  }

  private Path makeRoomFor(Path path) {
    Path parent = folder;
    for (int step = 0; step < path.getNameCount() - 1; step++) {
      parent = parent.resolve(path.getName(step));
      if (Files.isSymbolicLink(parent)) {
        throw new LocalFailure(
            "left out %s, since %s is a link, which may lead out of %s"
                .formatted(path, parent, folder));
      }
      try {
        if (!Files.isDirectory(parent, NOFOLLOW_LINKS)) {
          Files.createDirectory(parent);
        }
      } catch (IOException e) {
        throw new LocalFailure("make the folder", parent, e);
      }
    }
    return folder.resolve(path);
  }

  /** A file under a temporary name. Renaming it replaces a link, and never writes through one. */
  private static final class Unfinished implements JobApi.Receiver, AutoCloseable {
    private final FileView file;
    private final Path target;
    private final Path temporary;
    private final OutputStream out;
    private final Checksum checksum = new Checksum();

    Unfinished(FileView file, Path target) {
      this.file = file;
      this.target = target;
      temporary = target.resolveSibling(".gridspan-" + UUID.randomUUID());
      try {
        out = Files.newOutputStream(temporary, CREATE_NEW);
      } catch (IOException e) {
        throw new LocalFailure("write", target, e);
      }
      // For Ctrl-C.
      temporary.toFile().deleteOnExit();
    }

    @Override
    public long received() {
      return checksum.bytes();
    }

    @Override
    public void readRest(InputStream in) throws IOException {
      byte[] buffer = new byte[1 << 16];
      while (received() < file.size()) {
        int count = in.read(buffer, 0, (int) Math.min(buffer.length, file.size() - received()));
        if (count < 0) {
          throw new EOFException("the transfer of " + file.path() + " broke off");
        }
        try {
          out.write(buffer, 0, count);
        } catch (IOException e) {
          throw new LocalFailure("write", target, e);
        }
        checksum.add(buffer, count);
      }
    }

    void finish() {
      if (!checksum.is(file.sha256())) {
        throw new LocalFailure("left out " + file.path() + ", which came with a wrong checksum");
      }
      try {
        out.close();
        if (file.executable()) {
          temporary.toFile().setExecutable(true);
        }
        Files.move(temporary, target, ATOMIC_MOVE);
      } catch (IOException e) {
        throw new LocalFailure("write", target, e);
      }
    }

    @Override
    public void close() throws IOException {
      temporary.toFile().delete();
      out.close();
    }
  }
}
