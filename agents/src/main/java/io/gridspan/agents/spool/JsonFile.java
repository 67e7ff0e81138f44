package io.gridspan.agents.spool;

import io.gridspan.agents.http.Json;
import io.gridspan.core.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** One value in a private file, which one process replaces and another reads. */
public record JsonFile<T>(Path path, Class<T> type) {
  /** Empty if there is none yet, or if a loss of power has damaged it. */
  public Optional<T> read() {
    try {
      return Files.exists(path)
          ? Optional.of(Json.read(Files.readAllBytes(path), type))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /** For a value that is soon written again, and need not wait for the disk. */
  public void write(T value) throws IOException {
    PrivateFiles.replaceWithoutSync(path, Json.write(value));
  }

  public void writeDurably(T value) throws IOException {
    PrivateFiles.replace(path, Json.write(value));
  }
}
