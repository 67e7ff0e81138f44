package io.gridspan.gateway.library;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Compiled libraries, one folder per source, MPI and processor type.
 *
 * <p>A folder appears by an atomic rename, so a file lock, which network file systems often lack,
 * only saves two processes from doing the same work.
 */
public final class LibraryCache {
  /** Further compiler flags for libgridspan, separated by spaces. */
  public static final String FLAGS_VARIABLE = "GRIDSPAN_CFLAGS";

  private static final Map<Path, Object> COMPILING = new ConcurrentHashMap<>();

  private final Path root;

  public LibraryCache(Path cacheDirectory) {
    this.root = cacheDirectory.toAbsolutePath().resolve("libraries");
  }

  /**
   * Returns the library for the MPI of {@code mpicc}, compiling it if it is not there yet.
   *
   * @throws IOException with a message for the user
   */
  public Library obtain(List<String> mpicc, Map<String, String> environment) throws IOException {
    try {
      Files.createDirectories(root);
    } catch (IOException e) {
      throw new IOException(
          "cannot create " + root + "; set GRIDSPAN_CACHE to a folder that all nodes share", e);
    }
    List<String> flags =
        Stream.of(environment.getOrDefault(FLAGS_VARIABLE, "").split("\\s+", -1))
            .filter(flag -> !flag.isEmpty())
            .toList();
    LibraryBuild build =
        new LibraryBuild(new Sources(), new MpiCompiler(mpicc, environment), flags, root);
    Path folder = root.resolve(build.key());
    synchronized (COMPILING.computeIfAbsent(folder, unused -> new Object())) {
      if (!isComplete(folder)) {
        compileInTurn(build, folder);
      }
    }
    return libraryIn(folder);
  }

  private void compileInTurn(LibraryBuild build, Path folder) throws IOException {
    Path lock = folder.resolveSibling(folder.getFileName() + ".lock");
    try (FileChannel turn =
        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      try {
        turn.lock();
      } catch (IOException noLocksHere) {
        // The rename keeps the cache right without one.
      }
      if (!isComplete(folder)) {
        compile(build, folder);
      }
    } finally {
      Files.deleteIfExists(lock);
    }
  }

  private void compile(LibraryBuild build, Path folder) throws IOException {
    Path work = Files.createTempDirectory(root, "compiling");
    try {
      Path result = Files.createDirectory(work.resolve("result"));
      build.compile(work, libraryIn(result));
      if (Files.exists(folder) && !isComplete(folder)) {
        delete(folder); // Scratch file systems purge old files one by one.
      }
      Files.move(result, folder, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (!isComplete(folder)) {
        throw e;
      }
    } finally {
      delete(work);
    }
  }

  private static Library libraryIn(Path folder) {
    return new Library(folder.resolve("libgridspan.so"), folder.resolve("gridspan-keeper"));
  }

  private static boolean isComplete(Path folder) {
    Library library = libraryIn(folder);
    return Files.exists(library.sharedObject()) && Files.exists(library.keeper());
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
