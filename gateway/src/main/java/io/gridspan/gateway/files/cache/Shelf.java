package io.gridspan.gateway.files.cache;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.gridspan.gateway.files.wire.Extents;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A site's copy of a file on its own disk. It has no name, so no death can leave it behind. */
abstract class Shelf {
  private final Path folder;
  private @Nullable FileChannel file;

  Shelf(Path folder) {
    this.folder = folder;
  }

  abstract void put(long page, Extents extents, byte[] data) throws IOException;

  /** The extents are those that the page was last put with. */
  abstract byte[] get(long page, Extents extents) throws IOException;

  abstract void remove(long page);

  FileChannel file() throws IOException {
    if (file == null) {
      // On Unix, Java removes the name as soon as the file is open.
      Path name = Files.createTempFile(folder, "gridspan", ".copy");
      file = FileChannel.open(name, READ, WRITE, DELETE_ON_CLOSE);
    }
    return file;
  }

  void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException nothingIsLost) {
      // The home has all that was written.
    }
  }
}
