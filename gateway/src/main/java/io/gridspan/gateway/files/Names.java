package io.gridspan.gateway.files;

import io.gridspan.gateway.files.wire.Fault;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;

/** Translates files' names between this site's ranks and the proxies. */
final class Names {
  private final FileSettings settings;
  private final Path realDirectory;

  /** A rank's current directory has no links in it, but a name from its environment may. */
  private final List<Path> spellings;

  Names(FileSettings settings) throws IOException {
    this.settings = settings;
    realDirectory = settings.directory().toRealPath();
    boolean isSandboxed = !settings.directory().equals(settings.directoryAtRanks());
    spellings =
        isSandboxed
            ? List.of(settings.directoryAtRanks())
            : List.of(realDirectory, settings.directory());
  }

  /** What lies in the working directory here lies in the working directory there. */
  String forProxy(String name, String currentDirectory) throws Fault {
    try {
      Path given = Path.of(name);
      if (name.isEmpty()
          || (given.isAbsolute() && settings.exports().stream().anyMatch(given::startsWith))) {
        return name;
      }
      Path path = Path.of(currentDirectory).resolve(given);
      for (Path directory : spellings) {
        if (path.startsWith(directory)) {
          return path.equals(directory)
              ? "."
              : path.subpath(directory.getNameCount(), path.getNameCount()).toString();
        }
      }
      return path.toString();
    } catch (InvalidPathException e) {
      throw new Fault(Fault.BAD_FILE, "'" + name + "' is no file's name");
    }
  }

  /** For the real path of a file that this site's proxy has open. */
  Path forRanks(Path real) {
    return real.startsWith(realDirectory)
        ? spellings.get(0).resolve(realDirectory.relativize(real))
        : real;
  }
}
