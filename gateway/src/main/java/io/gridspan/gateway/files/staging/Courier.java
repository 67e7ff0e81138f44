package io.gridspan.gateway.files.staging;

import io.gridspan.core.job.IoMode;
import io.gridspan.core.job.JobPath;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.PackedIo;
import io.gridspan.gateway.files.wire.Runs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Another site's part in staging: it fetches inputs from the home, and brings results there. */
public final class Courier {
  /** Small files take round trips, and not bandwidth. */
  private static final int FILES_AT_ONCE = 32;

  private static final int PIECE_BYTES = Runs.MAX_DATA_BYTES;

  private interface Transfer {
    void run(String path) throws IOException, InterruptedException;
  }

  private interface Piece {
    FileMessage request(Runs runs, long offset) throws IOException;
  }

  private interface Arrival {
    void take(FileMessage reply, long offset) throws IOException;
  }

  private final Function<FileMessage, Future<FileMessage>> home;
  private final String homeName;
  private final Path directory;

  /** For the pieces on their way beyond each file's first. */
  private final Semaphore room = new Semaphore(80);

  public Courier(Function<FileMessage, Future<FileMessage>> home, String homeName, Path directory) {
    this.home = home;
    this.homeName = homeName;
    this.directory = directory;
  }

  /** Each pattern must match a file. What fails is named in the exception. */
  public void stageIn(Patterns inputs) throws IOException, InterruptedException {
    Map<String, String> permissions = new TreeMap<>();
    for (String pattern : inputs.texts()) {
      for (String entry : list(pattern)) {
        String path = JobPath.normalize(entry.substring(entry.indexOf(' ') + 1));
        if (inputs.includes(path)) {
          permissions.put(path, entry.substring(0, entry.indexOf(' ')));
        }
      }
    }
    transfer(
        List.copyOf(permissions.keySet()), path -> fetch(path, permissions.getOrDefault(path, "")));
  }

  /** Brings what the job has written here. */
  public void stageOut(Patterns results, Snapshot before) throws IOException, InterruptedException {
    transfer(
        results.find(directory).entrySet().stream()
            .filter(file -> !before.isUnchanged(file.getKey(), file.getValue()))
            .map(Map.Entry::getKey)
            .toList(),
        this::deliver);
  }

  private List<String> list(String pattern) throws IOException, InterruptedException {
    List<String> entries = new ArrayList<>();
    for (long all = 1; entries.size() < all; ) {
      FileMessage part = ask(new FileMessage(Op.LIST).words(pattern).value(entries.size()));
      all = part.value();
      if (all == 0) {
        throw new IOException("site " + homeName + " has no file " + pattern);
      }
      entries.addAll(part.words());
    }
    return entries;
  }

  private void fetch(String path, String permissions) throws IOException, InterruptedException {
    FileMessage opened =
        ask(
            new FileMessage(Op.OPEN)
                .detail(FileMessage.READS | FileMessage.STAGES)
                .words(path, IoMode.COPY.word()));
    Path target = directory.resolve(path);
    try (Draft draft = new Draft(target, permissions)) {
      inPieces(
          opened.value(),
          (runs, offset) -> new FileMessage(Op.READ).file(opened.file()).runs(runs),
          (reply, offset) ->
              PackedIo.write(draft.channel, offset, reply.data(), 0, reply.data().length));
      draft.becomes(target);
    }
    Future<FileMessage> unused = home.apply(new FileMessage(Op.CLOSE).file(opened.file()));
  }

  private void deliver(String path) throws IOException, InterruptedException {
    Path source = directory.resolve(path);
    try (FileChannel file = FileChannel.open(source)) {
      int number = ask(new FileMessage(Op.DELIVER).words(path, Draft.permissionsOf(source))).file();
      inPieces(
          file.size(),
          (runs, offset) -> {
            byte[] data = new byte[(int) runs.bytes()];
            if (PackedIo.read(file, offset, data, 0, data.length) < data.length) {
              throw new IOException("it shrank while it was read");
            }
            return new FileMessage(Op.WRITE).file(number).runs(runs).data(data);
          },
          (reply, offset) -> {});
      ask(new FileMessage(Op.COMMIT).file(number));
    }
  }

  private void inPieces(long size, Piece piece, Arrival arrival)
      throws IOException, InterruptedException {
    Queue<Future<FileMessage>> replies = new ArrayDeque<>();
    for (long asked = 0, done = 0; done < size; done += PIECE_BYTES) {
      for (; asked < size && (replies.isEmpty() || room.tryAcquire()); asked += PIECE_BYTES) {
        Runs runs = Runs.of(asked, Math.min(PIECE_BYTES, size - asked));
        replies.add(home.apply(piece.request(runs, asked)));
      }
      arrival.take(checked(await(replies.remove())), done);
      room.release(replies.isEmpty() ? 0 : 1);
    }
  }

  /** A file that fails does not keep the others from their way. */
  private void transfer(List<String> paths, Transfer transfer)
      throws IOException, InterruptedException {
    ExecutorService threads = Executors.newFixedThreadPool(FILES_AT_ONCE);
    try {
      List<Callable<Void>> tasks = new ArrayList<>();
      for (String path : paths) {
        tasks.add(
            () -> {
              try {
                transfer.run(path);
                return null;
              } catch (IOException e) {
                throw e instanceof Fault ? e : Fault.about(path, e);
              }
            });
      }
      for (Future<Void> result : threads.invokeAll(tasks)) {
        await(result);
      }
    } finally {
      threads.shutdownNow();
      threads.awaitTermination(1, TimeUnit.SECONDS);
    }
  }

  private FileMessage ask(FileMessage request) throws IOException, InterruptedException {
    return checked(await(home.apply(request)));
  }

  private static FileMessage checked(FileMessage reply) throws Fault {
    if (reply.isFailure()) {
      throw reply.fault();
    }
    return reply;
  }

  private static <T> T await(Future<T> result) throws IOException, InterruptedException {
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
    }
  }
}
