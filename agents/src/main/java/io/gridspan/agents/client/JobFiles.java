package io.gridspan.agents.client;

import io.gridspan.core.FileErrors;
import io.gridspan.core.Texts;
import io.gridspan.core.api.JobRequest;
import io.gridspan.core.job.JobPath;
import io.gridspan.core.job.Makefiles;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The files that a user has named, and the place of each in the job's folder. Whatever is wrong
 * with them is an IllegalArgumentException, before anything is sent.
 */
public final class JobFiles {
  private static final Set<String> HISTORY_FOLDERS = Set.of(".git", ".hg", ".svn");

  /**
   * One file to send.
   *
   * @param packed whether it stays as it is if it is an archive
   */
  public record Entry(Path source, String path, boolean executable, boolean packed) {}

  private final Path directory;
  private final Map<String, Entry> byPath = new TreeMap<>();

  /** The names are relative to the directory. Only an archive that is named itself is unpacked. */
  public JobFiles(Path directory, List<Path> named, boolean unpack) {
    this.directory = directory;
    boolean neighbours =
        named.stream().map(name -> String.valueOf(name.normalize().getParent())).distinct().count()
            == 1;
    for (int i = 0; i < named.size(); i++) {
      Path name = named.get(i);
      Texts.require(!name.toString().isEmpty(), "a FILE's name is empty");
      Path source = directory.resolve(name);
      String place = placeOf(name.normalize(), neighbours);
      if (!Files.isDirectory(source)) {
        add(name, place, !unpack);
      } else if (named.size() == 1 || (i == 0 && hasMakefile(source))) {
        addFolder(name, "");
      } else {
        addFolder(name, place);
      }
    }
    Texts.require(named.isEmpty() || !byPath.isEmpty(), "there is no file in " + named);
  }

  public List<Entry> entries() {
    return List.copyOf(byPath.values());
  }

  /** Returns the place of a file in the job's folder, and adds it if it has none yet. */
  public String include(Path name) {
    Path source = directory.resolve(name).normalize();
    for (Entry entry : byPath.values()) {
      if (entry.source().normalize().equals(source)) {
        return entry.path();
      }
    }
    // No such file here, so it is meant to come out of an archive.
    if (!name.isAbsolute()
        && !Files.exists(source)
        && byPath.values().stream().anyMatch(entry -> !entry.packed())) {
      return name.toString();
    }
    return add(name, placeOf(name.normalize(), true), true);
  }

  /** A path below the working directory is kept, since Makefiles and arguments refer to it. */
  private static String placeOf(Path name, boolean neighbours) {
    if (!neighbours && !name.isAbsolute() && !name.startsWith("..")) {
      return name.toString();
    }
    return name.getFileName() == null || name.endsWith("..") ? "" : name.getFileName().toString();
  }

  private static boolean hasMakefile(Path folder) {
    return Makefiles.USUAL_NAMES.stream()
        .anyMatch(name -> Files.isRegularFile(folder.resolve(name)));
  }

  private void addFolder(Path name, String place) {
    Path top = directory.resolve(name);
    var visitor =
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return HISTORY_FOLDERS.contains(String.valueOf(folder.getFileName()))
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            // Sockets, and links to nowhere such as an editor's locks, have nothing to send.
            if (attributes.isRegularFile()) {
              Path inside = top.relativize(file);
              add(name.resolve(inside), Path.of(place).resolve(inside).toString(), true);
            }
            return FileVisitResult.CONTINUE;
          }
        };
    try {
      Files.walkFileTree(top, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, visitor);
    } catch (FileSystemLoopException e) {
      throw new IllegalArgumentException("the link " + e.getFile() + " leads in a circle", e);
    } catch (IOException e) {
      Object where = e instanceof FileSystemException failed ? failed.getFile() : name;
      throw new IllegalArgumentException("cannot read " + where + ": " + FileErrors.describe(e), e);
    }
  }

  private String add(Path name, String place, boolean packed) {
    Path source = directory.resolve(name);
    Texts.require(
        Files.exists(source),
        "cannot read "
            + name
            + ": no such file or directory; a program that is installed at the sites takes --program, and its arguments come after --");
    Texts.require(
        Files.isRegularFile(source), name + " is not an ordinary file; save its data to one first");
    Texts.require(Files.isReadable(source), "cannot read " + name + ": permission denied");
    String path = JobPath.normalize(place);
    Entry earlier =
        byPath.putIfAbsent(path, new Entry(source, path, Files.isExecutable(source), packed));
    if (earlier != null && !earlier.source().normalize().equals(source.normalize())) {
      throw new IllegalArgumentException(
          "%s and %s would both be %s in the job's folder; rename one, or name their folders"
              .formatted(earlier.source(), source, path));
    }
    Texts.require(
        byPath.size() <= JobRequest.MAX_FILES,
        "a job takes up to " + JobRequest.MAX_FILES + " files; name fewer");
    return path;
  }
}
