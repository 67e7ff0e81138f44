package io.gridspan.core.trace.files;

import io.gridspan.core.archive.Archives;
import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the traces among other files. It goes by content, and by name so as to miss no bad one. */
public final class TraceFinder {
  private static final int MAX_DEPTH = 64;
  private static final Pattern TRACE_NAME = Pattern.compile("(?i)\\.(otf2|paje|trace)$");

  private final List<Path> found = new ArrayList<>();
  private final Set<Path> seen = new HashSet<>();

  private TraceFinder() {}

  /**
   * The OTF2 anchors, text traces and archives in a folder and below it, in order of their paths.
   * Hidden folders are left out.
   */
  public static List<Path> find(Path folder) throws IOException {
    TraceFinder finder = new TraceFinder();
    finder.search(folder, 0);
    return finder.found.stream().sorted().toList();
  }

  /** Whether this is an OTF2 archive's anchor file. */
  public static boolean isAnchor(Path file) throws IOException {
    try {
      return Files.isRegularFile(file)
          && Formats.of(new TextFile(file, file.toString()).head()).orElse(null) == Format.OTF2;
    } catch (BadTrace damagedCompression) {
      return false;
    }
  }

  /** The files that a trace consists of: those of an anchor's archive, or else the file alone. */
  public static List<Path> filesOf(Path trace) throws IOException {
    List<Path> files = new ArrayList<>(List.of(trace));
    if (isAnchor(trace)) {
      String stem = stem(trace);
      files.add(trace.resolveSibling(stem + ".def"));
      files.add(trace.resolveSibling(stem + ".marker"));
      if (Files.isDirectory(trace.resolveSibling(stem))) {
        list(trace.resolveSibling(stem)).stream()
            .filter(file -> name(file).matches("[0-9]+\\.(def|evt|snap)"))
            .forEach(files::add);
      }
    }
    return files.stream().filter(Files::isRegularFile).toList();
  }

  private void search(Path folder, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new FileSystemLoopException(folder + " lies over " + MAX_DEPTH + " folders deep");
    }
    if (!seen.add(folder.toRealPath())) {
      return;
    }
    List<Path> entries = list(folder);
    Set<String> eventFolders = new HashSet<>();
    for (Path entry : entries) {
      if (Files.isRegularFile(entry) && !Archives.isLitter(name(entry)) && isTrace(entry)) {
        found.add(entry);
        if (name(entry).toLowerCase(Locale.ROOT).endsWith(".otf2")) {
          eventFolders.add(stem(entry));
        }
      }
    }
    for (Path entry : entries) {
      String name = name(entry);
      boolean isLeftOut = name.startsWith(".") || Archives.isLitter(name);
      if (Files.isDirectory(entry) && !isLeftOut && !eventFolders.contains(name)) {
        search(entry, depth + 1);
      }
    }
  }

  private static boolean isTrace(Path file) throws IOException {
    if (TRACE_NAME.matcher(name(file)).find() || Archives.isArchiveName(name(file))) {
      return true;
    }
    try {
      return Formats.isSurelyTrace(new TextFile(file, name(file)).head());
    } catch (BadTrace damagedCompression) {
      return true;
    }
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
  }

  private static String stem(Path anchor) {
    return name(anchor).replaceFirst("\\.[^.]*$", "");
  }
}
