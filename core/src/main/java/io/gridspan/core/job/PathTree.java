package io.gridspan.core.job;

import io.gridspan.core.Texts;
import java.util.NavigableSet;
import java.util.TreeSet;

/** The paths of files that are to lie in one folder. It refuses one that would be in the way. */
public final class PathTree {
  private final NavigableSet<String> paths = new TreeSet<>();

  /** The path is as {@link JobPath#normalize} gives it. */
  public void add(String path) {
    Texts.require(paths.add(path), "two of the files are named '" + path + "'");
    // '0' is the character after '/'.
    requireOneKind(paths.subSet(path + "/", path + "0").isEmpty(), path);
    for (int slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
      String folder = path.substring(0, slash);
      requireOneKind(!paths.contains(folder), folder);
    }
  }

  private static void requireOneKind(boolean isOneKind, String path) {
    Texts.require(isOneKind, "'" + path + "' is a file and a folder");
  }
}
