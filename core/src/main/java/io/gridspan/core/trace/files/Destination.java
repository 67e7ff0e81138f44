package io.gridspan.core.trace.files;

import com.github.luben.zstd.ZstdOutputStream;
import io.gridspan.core.FilePaths;
import io.gridspan.core.FileTrees;
import io.gridspan.core.trace.Format;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;

/**
 * Where a user wants a trace. It appears there whole or not at all. The name's ending chooses the
 * form: for OTF2 a zip archive, an anchor, or else a folder; for text gzip, zstd, or else none.
 */
public final class Destination {
  private static final String ARCHIVE = "traces";

  private static final List<String> ARCHIVE_PARTS = List.of("", ".def", ".marker", ".otf2");

  /** Writes a trace as {@link io.gridspan.core.trace.Trace#cut} does. */
  public interface Writing {
    void writeTo(Path out) throws IOException;
  }

  private final Path path;
  private final Format format;
  private final boolean mayReplace;
  private final String name;

  public Destination(Path path, Format format, boolean mayReplace) {
    this.path = path.toAbsolutePath();
    this.format = format;
    this.mayReplace = mayReplace;
    name = String.valueOf(this.path.getFileName());
  }

  /** Unless it may replace it, what is there already is a FileAlreadyExistsException. */
  public void write(Path scratch, Writing writing) throws IOException {
    boolean isArchive = format == Format.OTF2 && !endsWith(".zip") && !FilePaths.isStream(path);
    boolean isAnchor = isArchive && endsWith(".otf2") && !Files.isDirectory(path);
    Path folder =
        FilePaths.isStream(path)
            ? scratch
            : isArchive && !isAnchor ? path : path.resolveSibling("");
    String stem = isAnchor ? name.substring(0, name.length() - ".otf2".length()) : ARCHIVE;
    if (isArchive) {
      checkArchiveFree(folder, stem);
    } else {
      checkFree(path);
    }
    boolean isNew = !Files.isDirectory(folder);
    Path work = Files.createTempDirectory(Files.createDirectories(folder), ".gridspan");
    try {
      Path draft = work.resolve("draft");
      writing.writeTo(draft);
      if (isArchive) {
        moveArchive(draft, folder, stem);
      } else {
        moveFile(draft);
      }
    } finally {
      FileTrees.delete(work);
      if (isNew) {
        folder.toFile().delete(); // Only if it is still empty.
      }
    }
  }

  private void checkArchiveFree(Path folder, String stem) throws IOException {
    Path anchor = folder.resolve(stem + ".otf2");
    for (String part : ARCHIVE_PARTS) {
      Path file = folder.resolve(stem + part);
      // A folder that only shares the archive's name is never removed.
      if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
          && !(mayReplace && TraceFinder.isAnchor(anchor))) {
        throw new FileAlreadyExistsException((Files.exists(anchor) ? anchor : file).toString());
      }
    }
  }

  private void checkFree(Path file) throws IOException {
    if (Files.isDirectory(file)
        || (!FilePaths.isStream(path)
            && Files.exists(file)
            && Files.size(file) > 0
            && !mayReplace)) {
      throw new FileAlreadyExistsException(file.toString());
    }
  }

  private static void moveArchive(Path draft, Path folder, String stem) throws IOException {
    for (Path old : TraceFinder.filesOf(folder.resolve(stem + ".otf2"))) {
      Files.delete(old);
    }
    for (Path file : TraceFinder.filesOf(draft.resolve(ARCHIVE + ".otf2"))) {
      Path target =
          folder.resolve(stem + draft.relativize(file).toString().substring(ARCHIVE.length()));
      if (!file.endsWith(ARCHIVE + ".otf2")) {
        Files.createDirectories(target.getParent());
        Files.move(file, target);
      }
    }
    Files.createDirectories(folder.resolve(stem));
    // Last, so that no reader finds the anchor before the rest.
    Files.move(draft.resolve(ARCHIVE + ".otf2"), folder.resolve(stem + ".otf2"));
  }

  private void moveFile(Path draft) throws IOException {
    Path finished = draft;
    if (format == Format.OTF2 || endsWith(".gz") || endsWith(".zst")) {
      finished = draft.resolveSibling("packed");
      try (OutputStream file = Files.newOutputStream(finished)) {
        pack(draft, file);
      }
    }
    if (FilePaths.isStream(path)) {
      try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.APPEND)) {
        Files.copy(finished, out);
      }
    } else {
      Files.move(finished, path, StandardCopyOption.ATOMIC_MOVE);
    }
  }

  private void pack(Path draft, OutputStream file) throws IOException {
    if (format == Format.OTF2) {
      Traces.pack(draft, file);
      return;
    }
    try (OutputStream out =
        endsWith(".gz") ? new GZIPOutputStream(file, 64 << 10) : new ZstdOutputStream(file)) {
      Files.copy(draft, out);
    }
  }

  private boolean endsWith(String ending) {
    return name.toLowerCase(Locale.ROOT).endsWith(ending);
  }
}
