package io.gridspan.agents.slurm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.agents.spool.JsonFile;
import io.gridspan.core.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * One call of squeue for all of a site's parts. Whichever supervisor finds the last listing too old
 * makes the next, and leaves it in a file for the others; so it works while the agent is away.
 */
public final class SharedQueue {
  private final Slurm slurm;
  private final Path folder;

  /**
   * What squeue said.
   *
   * @param askedAtMs a job that was submitted later may be missing
   * @param problem if not empty, there was no answer and the entries mean nothing
   */
  public record Listing(long askedAtMs, List<QueueEntry> entries, String problem) {}

  public SharedQueue(Slurm slurm, Path folder) {
    this.slurm = slurm;
    this.folder = folder;
  }

  /** Returns a listing that was asked for at {@code oldestMs} or later. */
  public Listing since(long oldestMs, String cluster) throws InterruptedException {
    try {
      return share(oldestMs, cluster);
    } catch (IOException diskFull) {
      return ask(cluster);
    }
  }

  private Listing share(long oldestMs, String cluster) throws IOException, InterruptedException {
    String name = "queue-" + UUID.nameUUIDFromBytes((slurm.identity() + cluster).getBytes(UTF_8));
    JsonFile<Listing> shared =
        new JsonFile<>(PrivateFiles.createFolders(folder).resolve(name), Listing.class);
    try (FileChannel turn =
        FileChannel.open(
            folder.resolve(name + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      try {
        turn.lock();
      } catch (IOException noLocksHere) {
        // Two supervisors may then ask at once.
      }
      Optional<Listing> last =
          shared
              .read()
              .filter(
                  listing ->
                      listing.askedAtMs >= oldestMs
                          && listing.askedAtMs <= System.currentTimeMillis());
      if (last.isPresent()) {
        return last.get();
      }
      Listing fresh = ask(cluster);
      shared.write(fresh);
      return fresh;
    }
  }

  private Listing ask(String cluster) throws InterruptedException {
    long nowMs = System.currentTimeMillis();
    try {
      List<QueueEntry> all = QueueEntry.parse(slurm.listJobs(cluster));
      return new Listing(
          nowMs, all.stream().filter(entry -> entry.name().startsWith("gridspan-")).toList(), "");
    } catch (IOException e) {
      return new Listing(nowMs, List.of(), String.valueOf(e.getMessage()));
    }
  }
}
