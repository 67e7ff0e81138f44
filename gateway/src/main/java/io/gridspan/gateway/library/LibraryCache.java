package io.gridspan.gateway.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Compiled libraries, one folder per source, MPI and processor type. */
public final class LibraryCache {
  /** Further compiler flags for libgridspan, separated by spaces. */
  public static final String FLAGS_VARIABLE = "GRIDSPAN_CFLAGS";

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
    return obtain(mpicc, environment, false);
  }

  /** The same, and for a job that is recorded also the recorder, which no other job waits for. */
  public Library obtain(List<String> mpicc, Map<String, String> environment, boolean recorded)
      throws IOException {
    try {
      Files.createDirectories(root);
    } catch (IOException e) {
      throw new IOException(
          "cannot create " + root + "; set GRIDSPAN_CACHE to a folder that all nodes share", e);
    }
    LibraryBuild build =
        new LibraryBuild(
            new Sources(), new MpiCompiler(mpicc, environment), flagsIn(environment), root);
    Path folder =
        new CacheFolders(root, LibraryCache::isComplete)
            .obtain(build.key(), (work, result) -> build.compile(work, libraryIn(result)));
    if (!Files.isExecutable(libraryIn(folder).keeper())) {
      throw new IOException(
          "nothing can run from "
              + root
              + ", as on a noexec mount; set GRIDSPAN_CACHE to another folder");
    }
    if (recorded) {
      new CacheFolders(folder, own -> Files.exists(own.resolve(Library.RECORDER)))
          .obtain(
              Library.RECORDER_FOLDER,
              (work, result) -> build.compileRecorder(work, result.resolve(Library.RECORDER)));
    }
    return libraryIn(folder);
  }

  static List<String> flagsIn(Map<String, String> environment) {
    return Stream.of(environment.getOrDefault(FLAGS_VARIABLE, "").split("\\s+", -1))
        .filter(flag -> !flag.isEmpty())
        .toList();
  }

  private static Library libraryIn(Path folder) {
    return new Library(folder.resolve("libgridspan.so"), folder.resolve("gridspan-keeper"));
  }

  private static boolean isComplete(Path folder) {
    Library library = libraryIn(folder);
    return Stream.of(library.sharedObject(), library.keeper(), Refusals.fileOf(library))
        .allMatch(Files::exists);
  }
}
