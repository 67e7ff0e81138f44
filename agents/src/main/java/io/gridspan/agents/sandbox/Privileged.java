package io.gridspan.agents.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.List;

/** Files that this account can read and others cannot, such as /etc/shadow if the agent is root. */
final class Privileged extends SimpleFileVisitor<Path> {
  private final List<Path> found = new ArrayList<>();

  private Privileged() {}

  static List<Path> in(Path folder) {
    Privileged visitor = new Privileged();
    try {
      Files.walkFileTree(folder, visitor);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.copyOf(visitor.found);
  }

  @Override
  public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes about) {
    return note(folder, PosixFilePermission.OTHERS_EXECUTE)
        ? FileVisitResult.SKIP_SUBTREE
        : FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFile(Path file, BasicFileAttributes about) {
    if (about.isRegularFile() && Files.isReadable(file)) {
      note(file, PosixFilePermission.OTHERS_READ);
    }
    return FileVisitResult.CONTINUE;
  }

  @Override
  public FileVisitResult visitFileFailed(Path file, IOException closedToUsToo) {
    return FileVisitResult.CONTINUE;
  }

  private boolean note(Path path, PosixFilePermission everyones) {
    try {
      return !Files.getPosixFilePermissions(path).contains(everyones) && found.add(path);
    } catch (IOException gone) {
      return false;
    }
  }
}
