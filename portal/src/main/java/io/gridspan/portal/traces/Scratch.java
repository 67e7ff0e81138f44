package io.gridspan.portal.traces;

import io.gridspan.core.PrivateFiles;
import io.gridspan.portal.settings.Settings;
import io.gridspan.portal.store.BlobStore;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.util.FileSystemUtils;

/**
 * Folders for work on traces, in DATA/scratch. What a killed portal left there goes at the start.
 */
@Component
public class Scratch {
  private final Path root;
  private final BlobStore store;

  Scratch(Settings settings, BlobStore store) throws IOException {
    this.store = store;
    root = settings.data().resolve("scratch");
    FileSystemUtils.deleteRecursively(root);
    PrivateFiles.createFolders(root);
  }

  public Folder folder() throws IOException {
    return new Folder(Files.createTempDirectory(root, ""));
  }

  /** Closing it removes it, with all that it holds. */
  public final class Folder implements Closeable {
    private final Path path;

    private Folder(Path path) {
      this.path = path;
    }

    public Path path() {
      return path;
    }

    /** Gives stored files their names, in a new folder. They must not be written to. */
    Path layOut(List<StoredFile> files) throws IOException {
      Path top = Files.createTempDirectory(path, "");
      for (StoredFile file : files) {
        Path name = top.resolve(file.path());
        Files.createDirectories(name.resolveSibling(""));
        try {
          Files.createLink(name, store.path(file.sha256()));
        } catch (FileSystemException otherDiskOrTooManyLinks) {
          Files.createSymbolicLink(name, store.path(file.sha256()).toRealPath());
        }
      }
      return top;
    }

    @Override
    public void close() throws IOException {
      FileSystemUtils.deleteRecursively(path);
    }
  }
}
