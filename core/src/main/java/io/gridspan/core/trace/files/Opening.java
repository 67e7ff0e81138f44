package io.gridspan.core.trace.files;

import io.gridspan.core.archive.Archives;
import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Finds its way through a folder, an archive and compression to one trace, and opens that. */
final class Opening {
  private static final int MAX_LISTED = 5;

  private final Path scratch;
  private long archiveBytes = Long.MAX_VALUE;

  Opening(Path scratch) {
    this.scratch = scratch;
  }

  Trace open(Path path, String name, Progress progress) throws IOException {
    if (Files.isDirectory(path)) {
      return inFolder(path, name, name.endsWith("/") ? name : name + "/", progress);
    }
    if (Files.isRegularFile(path)) {
      return file(path, name, progress);
    }
    // A pipe can be read only once.
    Path copy = scratch.resolve("piped");
    try (InputStream in = Files.newInputStream(path)) {
      Files.copy(in, copy);
    }
    return file(copy, name, progress);
  }

  private Trace inFolder(Path folder, String name, String prefix, Progress progress)
      throws IOException {
    List<Path> traces = TraceFinder.find(folder);
    if (traces.isEmpty()) {
      throw new BadTrace(name, "it holds no OTF2 anchor file, Chrome JSON or Pajé trace");
    }
    List<Path> unpacked =
        traces.stream().filter(trace -> !Archives.isArchiveName(trace.toString())).toList();
    if (unpacked.size() == 1) {
      traces = unpacked;
    }
    if (traces.size() > 1) {
      throw new BadTrace(
          name,
          "it holds %d traces (%s%s); name one of them"
              .formatted(
                  traces.size(),
                  traces.stream()
                      .limit(MAX_LISTED)
                      .map(trace -> folder.relativize(trace).toString())
                      .collect(Collectors.joining(", ")),
                  traces.size() > MAX_LISTED ? ", ..." : ""));
    }
    return file(traces.get(0), prefix + folder.relativize(traces.get(0)), progress);
  }

  private Trace file(Path path, String name, Progress progress) throws IOException {
    TextFile file = new TextFile(path, name, archiveBytes);
    byte[] head = file.head();
    if (Archives.matches(head)) {
      return inArchive(path, name, progress);
    }
    Format format = Formats.of(head).orElseThrow(() -> unknown(name, head));
    if (format == Format.OTF2) {
      checkUncompressed(path, name, head);
    }
    file.reportTo(progress);
    Trace trace = Formats.open(format, path, file, scratch);
    file.reportTo(Progress.IGNORED);
    return trace;
  }

  private Trace inArchive(Path archive, String name, Progress progress) throws IOException {
    if (archiveBytes != Long.MAX_VALUE) {
      throw new BadTrace(name, "an archive inside an archive is not opened; unpack the outer one");
    }
    archiveBytes = Files.size(archive);
    Path folder = Files.createDirectory(scratch.resolve("unpacked"));
    Unpacking.unpack(archive, name, folder, progress.between(0, 0.5));
    return inFolder(folder, name, name + ": ", progress.between(0.5, 1));
  }

  private static void checkUncompressed(Path anchor, String name, byte[] head) throws IOException {
    try (InputStream in = Files.newInputStream(anchor)) {
      if (!Arrays.equals(in.readNBytes(head.length), head)) {
        throw new BadTrace(
            name, "an OTF2 archive's files are not compressed singly; pack them as tar or zip");
      }
    }
  }

  private static BadTrace unknown(String name, byte[] head) {
    return head.length == 0
        ? new BadTrace(name, "the file is empty")
        : BadTrace.atByte(
            name, 0, "it starts like no OTF2 anchor file, Chrome JSON, Pajé trace, zip or tar");
  }
}
