package io.gridspan.gateway.files.global;

import io.gridspan.gateway.files.wire.Fault;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A published file as it was at one time. A release replaces the file and never writes into it, so
 * an open one stays as it is, unless another program writes there. One that does not exist yet is
 * empty.
 */
final class Version implements AutoCloseable {
  private record Stamp(Object key, long size, FileTime modified) {
    Stamp(BasicFileAttributes file) {
      this(file.fileKey(), file.size(), file.lastModifiedTime());
    }
  }

  private static final Path OPEN_FILES = Path.of("/proc/self/fd");

  final long size;
  private final @Nullable FileChannel file;
  private final @Nullable Stamp stamp;

  Version(Path path) throws IOException {
    stamp = stampOf(path);
    file = stamp == null ? null : FileChannel.open(path);
    size = file == null ? 0 : file.size();
  }

  boolean exists() {
    return file != null;
  }

  boolean isStillAt(Path path) throws IOException {
    return Objects.equals(stamp, stampOf(path));
  }

  /** After a write in place, nothing tells any more what the file held. */
  void requireUnwritten(Path path) throws IOException {
    if (stamp == null) {
      return;
    }
    Stamp now = stampOf(path);
    if (now == null || !now.key().equals(stamp.key())) {
      now = stampOfOpenFile(stamp.key());
    }
    if (!stamp.equals(now)) {
      throw new Fault(Fault.CONFLICT, "another program has written into it since the get began");
    }
  }

  byte[] read(Stripes stripes, long position, int length) throws IOException {
    return file == null ? new byte[length] : stripes.read(file, position, length);
  }

  void copyTo(FileChannel target) throws IOException {
    for (long at = 0; file != null && at < size; ) {
      long moved = file.transferTo(at, size - at, target);
      if (moved == 0) {
        throw new Fault(Fault.CONFLICT, "another program has cut it short");
      }
      at += moved;
    }
  }

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException nothingToKeep) {
      // It was only read.
    }
  }

  /** For one that has lost its name. Java cannot ask a channel for its file's time. */
  private static @Nullable Stamp stampOfOpenFile(Object key) throws IOException {
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(OPEN_FILES)) {
      for (Path descriptor : descriptors) {
        try {
          BasicFileAttributes found = Files.readAttributes(descriptor, BasicFileAttributes.class);
          if (key.equals(found.fileKey())) {
            return new Stamp(found);
          }
        } catch (IOException closedMeanwhile) {
          // It was another file's, since this one stays open.
        }
      }
    }
    return null;
  }

  private static @Nullable Stamp stampOf(Path path) throws IOException {
    try {
      BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
      if (!found.isRegularFile()) {
        throw new Fault(Fault.BAD_FILE, "it is a folder, a pipe or a device");
      }
      return new Stamp(found);
    } catch (NoSuchFileException e) {
      return null;
    }
  }
}
