package io.gridspan.core.trace.text;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a file whole or not at all: half a text trace could pass for a whole one. */
public final class NewFile {
  private NewFile() {}

  /** Writes what the file holds. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  public static void write(Path file, Content content) throws IOException {
    OutputStream opened = Files.newOutputStream(file);
    boolean whole = false;
    try {
      try (OutputStream out = new BufferedOutputStream(opened, 1 << 16)) {
        content.writeTo(out);
      }
      whole = true;
    } finally {
      if (!whole && Files.isRegularFile(file)) {
        Files.delete(file);
      }
    }
  }
}
