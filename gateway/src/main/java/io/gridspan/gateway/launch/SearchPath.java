package io.gridspan.gateway.launch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds programs as a shell in the job's directory would. */
final class SearchPath {
  private final Path directory;
  private final List<Path> folders = new ArrayList<>();

  SearchPath(Path directory, Map<String, String> environment) {
    this.directory = directory;
    for (String folder : environment.getOrDefault("PATH", "/usr/bin:/bin").split(":", -1)) {
      folders.add(directory.resolve(folder));
    }
  }

  List<Path> folders() {
    return folders;
  }

  Optional<Path> find(String name) {
    if (name.contains("/")) {
      return executable(directory.resolve(name));
    }
    for (Path folder : folders) {
      if (executable(folder.resolve(name)).isPresent()) {
        return Optional.of(folder.resolve(name));
      }
    }
    return Optional.empty();
  }

  static Optional<Path> executable(Path file) {
    return Files.isExecutable(file) && Files.isRegularFile(file)
        ? Optional.of(file)
        : Optional.empty();
  }
}
