package io.gridspan.gateway.files.staging;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.gridspan.gateway.files.proxy.Syncs;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.UUID;

/** A file that is being received, under a hidden name beside its own until it is whole. */
public final class Draft implements AutoCloseable {
  private static final String PREFIX = ".gridspan-staging-";

  public final Path path;
  public final FileChannel channel;

  /** The permissions are written as by ls. */
  public Draft(Path target, String permissions) throws IOException {
    Files.createDirectories(target.getParent());
    path = target.resolveSibling(PREFIX + UUID.randomUUID());
    channel =
        FileChannel.open(
            path,
            Set.of(CREATE_NEW, READ, WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions)));
  }

  static boolean isDraft(Path file) {
    return String.valueOf(file.getFileName()).startsWith(PREFIX);
  }

  static String permissionsOf(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  void becomes(Path target) throws IOException {
    channel.close();
    Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
  }

  public void durablyBecomes(Path target) throws IOException {
    channel.force(false);
    becomes(target);
    Syncs.forceFolder(target.resolveSibling(""));
  }

  @Override
  public void close() {
    try {
      channel.close();
      Files.deleteIfExists(path);
    } catch (IOException e) {
      // It has failed for the same cause, which is reported.
    }
  }
}
