package io.gridspan.agents.site;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** The kernel's figures for this node; zero where it gives none. */
final class Load {
  private Load() {}

  static double average() {
    return first("/proc/loadavg", "^([0-9]+\\.[0-9]+)").map(Double::parseDouble).orElse(0.0);
  }

  /** The field is one of /proc/meminfo. */
  static long memoryBytes(String field) {
    return 1024
        * first("/proc/meminfo", "(?m)^" + field + ":\\s*([0-9]{1,15}) kB")
            .map(Long::parseLong)
            .orElse(0L);
  }

  private static Optional<String> first(String file, String pattern) {
    try {
      return Pattern.compile(pattern)
          .matcher(Files.readString(Path.of(file)))
          .results()
          .findFirst()
          .map(match -> match.group(1));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
