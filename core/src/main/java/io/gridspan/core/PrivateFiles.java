package io.gridspan.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Files that hold secrets. */
public final class PrivateFiles {
  private PrivateFiles() {}

  /** Creates a file that only its owner can ever have opened. Fails if the name is taken. */
  public static void create(Path file, String text) throws IOException {
    write(file, text, false);
  }

  /** After a crash at any moment, the file has its old contents or all of the new. */
  public static void replace(Path file, String text) throws IOException {
    swapIn(file, text, true);
    syncFolder(file.toAbsolutePath().resolveSibling(""));
  }

  /** Readers see the old contents or all of the new, but a loss of power may damage the file. */
  public static void replaceWithoutSync(Path file, String text) throws IOException {
    swapIn(file, text, false);
  }

  /** Creates a folder and its missing parents, for their owner alone. */
  public static Path createFolders(Path folder) throws IOException {
    return Files.isDirectory(folder)
        ? folder
        : Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Makes the names in a folder outlast a loss of power. */
  public static void syncFolder(Path folder) {
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    } catch (IOException e) {
      // Some network file systems cannot; their servers commit a rename before they answer.
    }
  }

  private static void swapIn(Path file, String text, boolean durably) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    Files.deleteIfExists(draft);
    write(draft, text, durably);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private static void write(Path file, String text, boolean durably) throws IOException {
    try (FileChannel channel =
        FileChannel.open(
            file,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
      Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
      if (durably) {
        channel.force(true);
      }
    }
  }
}
