package io.gridspan.agents.doctor;

import java.util.Locale;

/** What a machine may be used for. */
public enum Role {
  RUN("gridspan run and example"),
  PORTAL("gridspan up; its local sites are agents"),
  AGENT("a site of a portal"),
  PORTABLE("building for laptops and browsers, which a portal does");

  final String meaning;

  Role(String meaning) {
    this.meaning = meaning;
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}
