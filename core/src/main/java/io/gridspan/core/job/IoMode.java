package io.gridspan.core.job;

import java.util.Locale;

/** How a site keeps a file whose home is another site. */
public enum IoMode {
  AUTO,
  /** On demand, in memory. */
  PROXY,
  /** The whole file. */
  COPY,
  /** The site's parts, each at its place in a file of the full extent. */
  SPARSE,
  /** The site's parts, without gaps. */
  COMPACT;

  public static IoMode named(String word) {
    for (IoMode mode : values()) {
      if (mode.name().equalsIgnoreCase(word.strip())) {
        return mode;
      }
    }
    throw new IllegalArgumentException(
        "'" + word + "' is no I/O mode; there are auto, proxy, copy, sparse and compact");
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
