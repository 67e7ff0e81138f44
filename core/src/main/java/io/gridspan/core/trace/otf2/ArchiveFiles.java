package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where an archive's files are: all are named after the anchor.
 *
 * @param shownFolder what messages put before a file's name
 */
record ArchiveFiles(Path anchor, String name, String shownFolder) {
  static ArchiveFiles beside(Path anchor, String shownFolder) throws BadTrace {
    String file = String.valueOf(anchor.getFileName());
    int dot = file.lastIndexOf('.');
    String name = dot < 0 ? file : file.substring(0, dot);
    if (name.isEmpty() || name.equals(".") || name.equals("..")) {
      throw new BadTrace(
          shownFolder + file, "an anchor file needs a name that a folder beside it can have");
    }
    return new ArchiveFiles(anchor, name, shownFolder);
  }

  /** Makes the folders of a new archive. */
  static ArchiveFiles create(Path folder) throws IOException {
    Files.createDirectory(Files.createDirectories(folder).resolve("traces"));
    return new ArchiveFiles(folder.resolve("traces.otf2"), "traces", "");
  }

  String definitions() {
    return name + ".def";
  }

  String definitions(long location) {
    return name + "/" + Long.toUnsignedString(location) + ".def";
  }

  String events(long location) {
    return name + "/" + Long.toUnsignedString(location) + ".evt";
  }

  Path path(String file) {
    return anchor.resolveSibling(file);
  }

  String shown(String file) {
    return shownFolder + file;
  }

  String shownAnchor() {
    return shownFolder + anchor.getFileName();
  }
}
