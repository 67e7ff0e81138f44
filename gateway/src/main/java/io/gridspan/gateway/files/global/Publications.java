package io.gridspan.gateway.files.global;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The global names that a command gives to files.
 *
 * @param patience how long to wait for a site or an application that has not come
 */
public record Publications(List<Entry> entries, Duration patience) {
  public static final int USUAL_PATIENCE_SECONDS = 600;
  public static final Publications NONE =
      new Publications(List.of(), Duration.ofSeconds(USUAL_PATIENCE_SECONDS));

  /** The path is absolute, and is the one at that site. */
  public record Entry(String name, int site, Path path, boolean isWritable) {}

  List<Entry> at(int site) {
    return entries.stream().filter(entry -> entry.site() == site).toList();
  }

  Optional<Entry> find(int site, String name) {
    return at(site).stream().filter(entry -> entry.name().equals(name)).findFirst();
  }
}
