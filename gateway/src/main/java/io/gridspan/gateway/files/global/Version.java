package io.gridspan.gateway.files.global;

import io.gridspan.gateway.files.wire.Fault;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import org.jspecify.annotations.Nullable;

/**
 * A published file as it was at one time. A release replaces the file and never writes into it, so
 * an open one stays as it is. One that does not exist yet is empty.
 */
final class Version implements AutoCloseable {
  final long size;
  private final @Nullable FileChannel file;
  private final String stamp;

  Version(Path path) throws IOException {
    stamp = stampOf(path);
    file = stamp.isEmpty() ? null : FileChannel.open(path);
    size = file == null ? 0 : file.size();
  }

  boolean exists() {
    return file != null;
  }

  boolean isStillAt(Path path) throws IOException {
    return stamp.equals(stampOf(path));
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

  private static String stampOf(Path path) throws IOException {
    try {
      BasicFileAttributes found = Files.readAttributes(path, BasicFileAttributes.class);
      if (!found.isRegularFile()) {
        throw new Fault(Fault.BAD_FILE, "it is a folder, a pipe or a device");
      }
      return found.fileKey() + " " + found.size() + " " + found.lastModifiedTime();
    } catch (NoSuchFileException e) {
      return "";
    }
  }
}
