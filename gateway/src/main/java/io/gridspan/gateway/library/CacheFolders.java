package io.gridspan.gateway.library;

import io.gridspan.core.FileTrees;
import io.gridspan.core.Sha256;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Folders of compiled files, each made once.
 *
 * <p>A folder appears by an atomic rename, so a file lock, which network file systems often lack,
 * only saves two processes from doing the same work.
 */
final class CacheFolders {
  private static final int KEY_DIGITS = 24;
  private static final Map<Path, Object> COMPILING = new ConcurrentHashMap<>();

  interface Compilation {
    /** Fills {@code result}, which lies in {@code work}; the rest of that is thrown away. */
    void run(Path work, Path result) throws IOException;
  }

  private final Path root;
  private final Predicate<Path> isComplete;

  CacheFolders(Path root, Predicate<Path> isComplete) {
    this.root = root;
    this.isComplete = isComplete;
  }

  /** A folder's name, from all that decides its contents. */
  static String key(String... inputs) {
    return Sha256.of(String.join("\n", inputs)).substring(0, KEY_DIGITS);
  }

  Path obtain(String key, Compilation compilation) throws IOException {
    Path folder = root.resolve(key);
    synchronized (COMPILING.computeIfAbsent(folder, unused -> new Object())) {
      if (!isComplete.test(folder)) {
        compileInTurn(compilation, folder);
      }
    }
    return folder;
  }

  private void compileInTurn(Compilation compilation, Path folder) throws IOException {
    Path lock = folder.resolveSibling(folder.getFileName() + ".lock");
    try (FileChannel turn =
        FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      try {
        turn.lock();
      } catch (IOException noLocksHere) {
        // The rename keeps the cache right without one.
      }
      if (!isComplete.test(folder)) {
        compile(compilation, folder);
      }
    } finally {
      Files.deleteIfExists(lock);
    }
  }

  private void compile(Compilation compilation, Path folder) throws IOException {
    Path work = Files.createTempDirectory(root, "compiling");
    try {
      Path result = Files.createDirectory(work.resolve("result"));
      compilation.run(work, result);
      if (Files.exists(folder) && !isComplete.test(folder)) {
        FileTrees.delete(folder); // Scratch file systems purge old files one by one.
      }
      Files.move(result, folder, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (!isComplete.test(folder)) {
        throw e;
      }
    } finally {
      FileTrees.delete(work);
    }
  }
}
