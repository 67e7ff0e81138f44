package io.gridspan.core.trace;

import java.util.Locale;

/** The formats that are read and written. */
public enum Format {
  OTF2("OTF2"),
  CHROME("Chrome JSON"),
  PAJE("Pajé");

  private final String title;

  Format(String title) {
    this.title = title;
  }

  /** The format with this {@link #word}, in any letter case. */
  public static Format named(String word) {
    for (Format format : values()) {
      if (format.word().equalsIgnoreCase(word) || format.title.equalsIgnoreCase(word)) {
        return format;
      }
    }
    throw new IllegalArgumentException(
        "'" + word + "' is no format; there are chrome, otf2 and paje");
  }

  /** Its name in commands and in JSON. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its name for people. */
  public String title() {
    return title;
  }
}
