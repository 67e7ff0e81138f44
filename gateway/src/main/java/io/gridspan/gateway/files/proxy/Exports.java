package io.gridspan.gateway.files.proxy;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.gridspan.gateway.files.wire.Fault;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The folders that the proxy serves. A name is followed to its real path, which must lie in one of
 * them. That path is then opened step by step without following links, so a link that appears
 * meanwhile leads nowhere.
 */
public final class Exports {
  private static final int MAX_LINKS = 40;

  private final Path directory;
  private final List<Path> roots = new ArrayList<>();

  /** Relative names start in the directory. */
  public Exports(Path directory, List<Path> others) throws IOException {
    this.directory = directory.toRealPath();
    roots.add(this.directory);
    for (Path other : others) {
      roots.add(other.toRealPath());
    }
  }

  public Path directory() {
    return directory;
  }

  /** The real path of a file that need not exist. Of one outside, it does not tell if it does. */
  public Path resolve(String name) throws IOException {
    return resolve(name, true);
  }

  /** The real path as users would write it. */
  String shown(Path real) {
    return (real.startsWith(directory) ? directory.relativize(real) : real).toString();
  }

  FileChannel open(Path real, Set<OpenOption> options) throws IOException {
    if (Files.exists(real, NOFOLLOW_LINKS) && !Files.isRegularFile(real, NOFOLLOW_LINKS)) {
      throw new Fault(Fault.BAD_FILE, "it is a folder, a pipe or a device");
    }
    Set<OpenOption> all = new HashSet<>(options);
    all.add(NOFOLLOW_LINKS);
    try (SecureDirectoryStream<Path> folder = enterFolderOf(real)) {
      return (FileChannel) folder.newByteChannel(real.getFileName(), all);
    }
  }

  /** Removes a link itself, and not what it leads to. */
  void delete(String name) throws IOException {
    Path real = resolve(name, false);
    if (Files.isDirectory(real, NOFOLLOW_LINKS)) {
      throw new Fault(Fault.BAD_FILE, "it is a folder");
    }
    try (SecureDirectoryStream<Path> folder = enterFolderOf(real)) {
      folder.deleteFile(real.getFileName());
    }
  }

  private Path resolve(String name, boolean followsLast) throws IOException {
    ArrayDeque<Path> steps = new ArrayDeque<>();
    Path at = push(parse(name), steps, directory);
    try {
      for (int links = 0; !steps.isEmpty(); ) {
        Path next = at.resolve(steps.pop()).normalize();
        if (Files.isSymbolicLink(next) && (followsLast || !steps.isEmpty())) {
          if (++links > MAX_LINKS) {
            throw new Fault(Fault.BAD_FILE, "its links lead in a circle");
          }
          at = push(Files.readSymbolicLink(next), steps, at);
        } else if (steps.isEmpty()
            || Files.readAttributes(next, BasicFileAttributes.class).isDirectory()) {
          at = next;
        } else {
          throw new Fault(Fault.BAD_FILE, next.getFileName() + " is no folder");
        }
      }
    } catch (IOException e) {
      rootOf(at);
      throw e;
    }
    rootOf(at);
    return at;
  }

  private static Path parse(String name) throws IOException {
    if (name.isEmpty()) {
      throw new NoSuchFileException(name);
    }
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new Fault(Fault.BAD_FILE, "it is no file's name");
    }
  }

  /** Puts a path's steps before the others, and returns where they start. */
  private static Path push(Path path, ArrayDeque<Path> steps, Path from) {
    for (int step = path.getNameCount() - 1; step >= 0; step--) {
      steps.push(path.getName(step));
    }
    return path.isAbsolute() ? Path.of("/") : from;
  }

  private Path rootOf(Path real) throws Fault {
    for (Path root : roots) {
      if (real.startsWith(root)) {
        return root;
      }
    }
    throw new Fault(
        Fault.NOT_SERVED,
        "it lies outside the job's working directory, and outside any that --export names");
  }

  @SuppressWarnings("StreamResourceLeak") // Each is closed when the next is open.
  private SecureDirectoryStream<Path> enterFolderOf(Path real) throws IOException {
    Path root = rootOf(real);
    DirectoryStream<Path> top = Files.newDirectoryStream(root);
    if (!(top instanceof SecureDirectoryStream<Path> folder)) {
      top.close();
      throw new Fault(Fault.IO, "this system cannot open a file without following links");
    }
    for (int step = root.getNameCount(); step < real.getNameCount() - 1; step++) {
      try (SecureDirectoryStream<Path> above = folder) {
        folder = above.newDirectoryStream(real.getName(step), NOFOLLOW_LINKS);
      }
    }
    return folder;
  }
}
