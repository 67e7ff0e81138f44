package io.gridspan.gateway.archive;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.gridspan.core.FileErrors;
import io.gridspan.core.FileTrees;
import io.gridspan.core.job.Placement;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.files.Traces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The folder in which a job is recorded. Its log gets lines that are meant for the user. */
public final class TraceFolder {
  public static final String ANCHOR = "traces.otf2";
  public static final long DEFAULT_LIMIT_BYTES = 4L << 30;

  private static final String RECORDS = "traces.records";
  private static final String UNFINISHED = "traces.unfinished";

  /** The anchor is last, so that it never stands without the rest. */
  private static final List<String> ARCHIVE = List.of("traces", "traces.def", ANCHOR);

  /** With less than this, it is not the amount of records that keeps an archive from fitting. */
  private static final long MIN_RETRIED_BYTES = 64 << 10;

  private final Path folder;
  private final Chains records;
  private final Spool spool;
  private final Consumer<String> log;

  private TraceFolder(Path folder, Chains records, long limitBytes, Consumer<String> log) {
    this.folder = folder;
    this.records = records;
    this.log = log;
    spool = new Spool(records, folder, limitBytes, log);
  }

  /**
   * Makes the folder if need be, and moves an earlier trace aside.
   *
   * @throws IOException with a message for the user
   */
  public static TraceFolder open(
      Path folder, Placement placement, String command, long limitBytes, Consumer<String> log)
      throws IOException {
    try {
      Files.createDirectories(folder);
      if (exists(folder, RECORDS)) {
        take(folder).close();
      }
      setAside(folder, exists(folder, RECORDS), log);
      Files.createFile(folder.resolve(RECORDS));
      Chains records = take(folder);
      try {
        records.startWriting(Spool.chainOf(placement.sites().totalRanks()));
        for (Note note : Note.opening(placement, command)) {
          byte[] bytes = note.encode();
          records.append(Spool.chainOf(Spool.NOTES), bytes, bytes.length);
        }
      } catch (IOException e) {
        records.close();
        Files.delete(folder.resolve(RECORDS));
        throw e;
      }
      return new TraceFolder(folder, records, limitBytes, log);
    } catch (IOException e) {
      throw new IOException("cannot record in " + folder + ": " + FileErrors.describe(e), e);
    }
  }

  public Spool spool() {
    return spool;
  }

  /**
   * Writes the archive, if there are records, and tells of whatever falls short.
   *
   * @param failure empty if the job has succeeded
   */
  public void finish(String failure) {
    List<Note> lastNotes = spool.close(new Note.Finished(failure));
    try (records) {
      if (!assemble(folder, records, lastNotes, log) && failure.isEmpty()) {
        log.accept("there is no trace, since no call of MPI was recorded");
      }
    } catch (IOException e) {
      log.accept("cannot write the trace: " + FileErrors.describe(e) + howToRecover(folder));
    }
  }

  /** Whether a recording in the folder has left records of which there is no whole archive. */
  public static boolean hasRecords(Path folder) {
    return exists(folder, RECORDS);
  }

  /** Leaves the archive alone in the folder. */
  public static void discardRecords(Path folder) throws IOException {
    Files.deleteIfExists(folder.resolve(RECORDS));
    FileTrees.delete(folder.resolve(UNFINISHED));
  }

  /** The MPIs of the job that was recorded in a folder, each once. */
  public static List<String> libraries(Path folder) throws IOException {
    try (Trace trace = Traces.open(folder.resolve(ANCHOR), ANCHOR, folder, Progress.IGNORED)) {
      return Stream.of(trace.definitions().properties().getOrDefault(Assembly.MPI, "").split(";"))
          .map(entry -> entry.substring(entry.indexOf(':') + 1).strip())
          .distinct()
          .toList();
    }
  }

  /** Makes the archive that a recording could not, because it was killed or had no room. */
  public static void recover(Path folder, Consumer<String> log) throws IOException {
    if (!hasRecords(folder)) {
      throw new IOException("it has no " + RECORDS + ", which a recording leaves if it is killed");
    }
    try (Chains records = take(folder)) {
      records.startReading();
      setAside(folder, false, log);
      if (!assemble(folder, records, List.of(), log)) {
        throw new IOException("no call of MPI had been recorded");
      }
    }
  }

  private static Chains take(Path folder) throws IOException {
    Chains records = new Chains(folder.resolve(RECORDS));
    if (!records.lock()) {
      records.close();
      throw new IOException("another job is recording there");
    }
    return records;
  }

  private static void setAside(Path folder, boolean withRecords, Consumer<String> log)
      throws IOException {
    List<String> earlier = ARCHIVE.stream().filter(name -> exists(folder, name)).toList();
    if (earlier.isEmpty() && !withRecords) {
      return;
    }
    if (!earlier.isEmpty() && !earlier.contains(ANCHOR) && !exists(folder, RECORDS)) {
      throw new IOException("'" + earlier.get(0) + "' is in the way there, and is no trace");
    }
    int number = 1;
    while (exists(folder, "earlier-" + number)) {
      number++;
    }
    Path aside = Files.createDirectory(folder.resolve("earlier-" + number));
    for (String name : earlier) {
      Files.move(folder.resolve(name), aside.resolve(name));
    }
    if (withRecords) {
      Files.move(folder.resolve(RECORDS), aside.resolve(RECORDS));
    }
    log.accept("moved the earlier trace to " + aside + (withRecords ? howToRecover(aside) : ""));
  }

  /** If all does not fit, it writes a beginning and keeps the records. False if there are none. */
  private static boolean assemble(
      Path folder, Chains records, List<Note> lastNotes, Consumer<String> log) throws IOException {
    Path work = folder.resolve(UNFINISHED);
    for (long within = records.size(); ; within /= 3) {
      Recorded recorded = new Recorded(records, within, lastNotes);
      Assembly.Result result;
      try {
        FileTrees.delete(work);
        result = Assembly.write(recorded, Files.createDirectory(work));
      } catch (IOException e) {
        FileTrees.delete(work);
        if (within < MIN_RETRIED_BYTES) {
          throw e;
        }
        continue;
      }
      for (String name : result.hasRecords() ? ARCHIVE : List.<String>of()) {
        Files.move(work.resolve(name), folder.resolve(name));
      }
      FileTrees.delete(work);
      if (!recorded.isCutShort()) {
        Files.delete(folder.resolve(RECORDS));
      } else if (!result.hasRecords()) {
        throw new IOException("the disk has no room for it");
      }
      if (result.hasRecords() && !result.shortfalls().isEmpty()) {
        String reasons =
            String.join("; ", result.shortfalls().stream().map(r -> brief(r)).toList());
        log.accept(
            "the trace is partial: "
                + reasons
                + (recorded.isCutShort() ? howToRecover(folder) : ""));
      }
      return result.hasRecords();
    }
  }

  /** The user has been told the rest, when it happened. */
  private static String brief(String reason) {
    return reason.split(": ", 2)[0];
  }

  private static String howToRecover(Path folder) {
    return "; 'gridspan trace recover " + folder + "' makes an archive of the records there";
  }

  private static boolean exists(Path folder, String name) {
    return Files.exists(folder.resolve(name), NOFOLLOW_LINKS);
  }
}
