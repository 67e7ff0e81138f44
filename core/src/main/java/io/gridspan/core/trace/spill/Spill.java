package io.gridspan.core.trace.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The sorters and scratch files of one task. Closing it gives all their disk space back. */
public final class Spill implements Closeable {
  private static final int WORDS_IN_MEMORY = 1 << 20;

  private final Path folder;
  private final int wordsInMemory;
  private final List<FileChannel> files = new ArrayList<>();

  public Spill(Path folder) {
    this(folder, WORDS_IN_MEMORY);
  }

  Spill(Path folder, int wordsInMemory) {
    this.folder = folder;
    this.wordsInMemory = wordsInMemory;
  }

  /** For a task that has no scratch folder, on the disk that its result goes to. */
  public static Spill beside(Path file) {
    return new Spill(file.toAbsolutePath().resolveSibling("."));
  }

  /** For records of this many words. */
  public Sorter sorter(int width) {
    return new Sorter(this, width, Math.max(1, wordsInMemory / width), false);
  }

  /** For records whose first word is a small number, by which {@link Records#group} finds them. */
  public Sorter groupingSorter(int width) {
    return new Sorter(this, width, Math.max(1, wordsInMemory / width), true);
  }

  /** An empty file, which on Unix has no name and so outlives no crash. */
  public FileChannel file() throws IOException {
    Path path = Files.createTempFile(folder, ".spill", "");
    FileChannel file = FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
    files.add(file);
    return file;
  }

  @Override
  public void close() throws IOException {
    for (FileChannel file : files) {
      file.close();
    }
    files.clear();
  }
}
