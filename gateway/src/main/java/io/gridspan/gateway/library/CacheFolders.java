package io.gridspan.gateway.library;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.FileTrees;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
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
    try {
      byte[] text = String.join("\n", inputs).getBytes(UTF_8);
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(text), 0, 12);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java has SHA-256", e);
    }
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
