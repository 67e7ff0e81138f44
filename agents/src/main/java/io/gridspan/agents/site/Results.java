package io.gridspan.agents.site;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.gridspan.agents.http.PortalClient;
import io.gridspan.agents.http.Refusal;
import io.gridspan.agents.spool.Baseline;
import io.gridspan.agents.spool.Endings;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.FileErrors;
import io.gridspan.core.agent.Report;
import io.gridspan.core.job.JobPath;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Sends the regular files that a part has made or changed. */
final class Results {
  static final int MAX_FILES = 10_000;

  /** A proxy that refuses a large body may simply hang up, again and again. */
  private static final int MAX_BROKEN_UPLOADS = 10;

  private static final int MAX_NOTES = 10;

  private interface Sending {
    void run() throws IOException;
  }

  private final AgentApi api;
  private final PartFolder folder;
  private final Deque<Path> waiting = new ArrayDeque<>();
  private final Set<String> names = new HashSet<>();
  private final List<String> notes = new ArrayList<>();
  private Optional<RecordedTrace> trace = Optional.empty();
  private int brokenUploads;

  /** To be made when the part's processes are gone. A part that never started has no results. */
  Results(AgentApi api, PartFolder folder) throws IOException {
    this.api = api;
    this.folder = folder;
    try {
      trace = RecordedTrace.pack(folder);
    } catch (IOException e) {
      notes.add("the trace was not kept: " + FileErrors.describe(e));
    }
    if (Files.exists(folder.baseline())) {
      Baseline.Changes changes =
          Baseline.read(folder.baseline()).changesIn(folder.work(), MAX_FILES);
      waiting.addAll(changes.files());
      waiting.forEach(file -> names.add(file.toString()));
      if (changes.incomplete()) {
        notes.add(
            changes.files().size() == MAX_FILES
                ? "only " + MAX_FILES + " result files were kept; pack them into an archive"
                : "results in folders that are closed or too deep were not kept");
      }
    }
  }

  /**
   * After a failure, the next call goes on with the same file. The caller checks the portal first.
   */
  void send() throws IOException {
    // First, so that no number or size of other files can crowd it out.
    if (trace.isPresent()) {
      attempt("the trace", () -> send(trace.orElseThrow()));
      trace = Optional.empty();
    }
    for (; !waiting.isEmpty(); waiting.remove()) {
      attempt("the result " + printable(waiting.element()), () -> send(waiting.element()));
    }
  }

  /** Throws only if it is worth trying again. */
  private void attempt(String what, Sending sending) throws IOException {
    try {
      sending.run();
    } catch (IllegalArgumentException e) {
      notes.add("a result was not kept: " + e.getMessage());
    } catch (IOException e) {
      boolean mayPass =
          e instanceof Refusal refusal
              ? Refusal.mayPassAtKnownAddress(e) || refusal.status() == 401
              : !(e instanceof FileSystemException) && ++brokenUploads < MAX_BROKEN_UPLOADS;
      if (mayPass) {
        throw e;
      }
      notes.add(what + " was not kept: " + FileErrors.describe(e));
    }
    brokenUploads = 0;
  }

  private void send(RecordedTrace recorded) throws IOException {
    Path zip = recorded.zip();
    api.trace(
        folder.id(),
        recorded.libraries(),
        PortalClient.Body.bytes(Files.size(zip), out -> Files.copy(zip, out)));
  }

  /** The ending, with a line for each result that was left out. */
  Report.Ending annotate(Report.Ending ending) {
    List<String> lines = new ArrayList<>(notes.subList(0, Math.min(notes.size(), MAX_NOTES)));
    if (notes.size() > MAX_NOTES) {
      lines.add("nor were " + (notes.size() - MAX_NOTES) + " more");
    }
    return Endings.of(
        ending.cause(),
        ending.status(),
        (ending.message() + "\n" + String.join("\n", lines)).strip());
  }

  private void send(Path relative) throws IOException {
    Path file = folder.work().resolve(relative);
    if (!file.toRealPath().equals(file) || !Files.isRegularFile(file)) {
      throw new NoSuchFileException(file.toString());
    }
    try (FileChannel in = FileChannel.open(file, StandardOpenOption.READ, NOFOLLOW_LINKS)) {
      long size = in.size();
      api.result(
          folder.id(),
          name(relative),
          Files.isExecutable(file),
          PortalClient.Body.bytes(size, out -> copy(in, size, out)));
    }
  }

  private static void copy(FileChannel in, long size, OutputStream out) throws IOException {
    var target = Channels.newChannel(out);
    for (long sent = 0; sent < size; ) {
      long count = in.transferTo(sent, size - sent, target);
      if (count <= 0) {
        throw new EOFException("it shrank while it was sent");
      }
      sent += count;
    }
  }

  /** A name that is not printable UTF-8 gets "_" for each odd character, and stays unique. */
  private String name(Path file) {
    String name = printable(file);
    if (!name.equals(file.toString())) {
      String plain = name;
      for (int copy = 2; !names.add(name); copy++) {
        name = plain + "." + copy;
      }
    }
    return JobPath.normalize(name);
  }

  private static String printable(Path file) {
    return file.toString().replaceAll("[\\p{Cc}\uFFFD]", "_");
  }
}
