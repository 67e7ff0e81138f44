package io.gridspan.core.trace.files;

import io.gridspan.core.FileTrees;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/** Opens, converts and packs traces of every format. */
public final class Traces {
  /** So that equal folders give equal archives. */
  private static final LocalDateTime PACKED_AT = LocalDateTime.of(2000, 1, 1, 0, 0);

  private Traces() {}

  /**
   * Opens a file, an OTF2 anchor, or a folder or archive that holds one trace.
   *
   * @param name what messages call the path
   * @param scratch an existing folder, in which the trace keeps one of its own until it is closed
   */
  public static Trace open(Path path, String name, Path scratch, Progress progress)
      throws IOException {
    Path own = Files.createTempDirectory(scratch, "gridspan-trace");
    boolean isOpen = false;
    try {
      Trace trace = new WithScratch(new Opening(own).open(path, name, progress), own);
      isOpen = true;
      return trace;
    } finally {
      if (!isOpen) {
        FileTrees.delete(own);
      }
    }
  }

  /**
   * Writes a trace in a format. In its own, it keeps all that it has; in another, calls and
   * messages.
   *
   * @param out does not exist yet; it becomes a folder for OTF2, and otherwise a plain file
   */
  public static void convert(Trace trace, Format format, Path out) throws IOException {
    if (format == trace.format()) {
      trace.cut(Selection.EVERYTHING, out);
    } else {
      Formats.export(trace, format, out);
    }
  }

  /** Writes what is in a folder as a zip archive, and leaves the stream open. */
  public static void pack(Path folder, OutputStream out) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      pack(folder, files.filter(Files::isRegularFile).toList(), out);
    }
  }

  /** As {@link #pack(Path, OutputStream)}, for these files of the folder alone. */
  public static void pack(Path folder, List<Path> files, OutputStream out) throws IOException {
    try (ZipOutputStream zip = new ZipOutputStream(CloseShieldOutputStream.wrap(out))) {
      zip.setLevel(Deflater.BEST_SPEED);
      for (Path file : files.stream().sorted().toList()) {
        ZipEntry entry = new ZipEntry(folder.relativize(file).toString());
        entry.setTimeLocal(PACKED_AT);
        zip.putNextEntry(entry);
        Files.copy(file, zip);
      }
    }
  }

  private record WithScratch(Trace trace, Path scratch) implements Trace {
    @Override
    public Format format() {
      return trace.format();
    }

    @Override
    public Definitions definitions() {
      return trace.definitions();
    }

    @Override
    public Events events(int timeline) throws IOException {
      return trace.events(timeline);
    }

    @Override
    public boolean allowsParallelReading() {
      return trace.allowsParallelReading();
    }

    @Override
    public void cut(Selection selection, Path out) throws IOException {
      trace.cut(selection, out);
    }

    @Override
    public void close() throws IOException {
      try {
        trace.close();
      } finally {
        FileTrees.delete(scratch);
      }
    }
  }
}
