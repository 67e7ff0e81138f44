package io.gridspan.gateway.launch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds programs as a shell in the job's directory would. */
public final class SearchPath {
  private final Path directory;
  private final List<Path> folders = new ArrayList<>();

  public SearchPath(Path directory, Map<String, String> environment) {
    this.directory = directory;
    for (String folder : environment.getOrDefault("PATH", "/usr/bin:/bin").split(":", -1)) {
      folders.add(directory.resolve(folder));
    }
  }

  List<Path> folders() {
    return folders;
  }

  public Optional<Path> find(String name) {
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

  /** The command with its program's full path; {@code what} names it in the failure. */
  public List<String> resolve(List<String> command, String what) throws LaunchException {
    if (command.isEmpty()) {
      return command;
    }
    Optional<Path> file = find(command.get(0));
    if (file.isEmpty()) {
      throw new LaunchException(
          LaunchException.NOT_FOUND,
          "the " + what + " " + command.get(0) + " was not found, or is not executable");
    }
    List<String> resolved = new ArrayList<>(command);
    resolved.set(0, file.get().toString());
    return resolved;
  }

  public static Optional<Path> executable(Path file) {
    return Files.isExecutable(file) && Files.isRegularFile(file)
        ? Optional.of(file)
        : Optional.empty();
  }
}
