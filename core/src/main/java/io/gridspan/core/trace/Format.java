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

  /** Its name in commands and in JSON. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Its name for people. */
  public String title() {
    return title;
  }
}
