package io.gridspan.agents.doctor;

import java.util.Locale;

/**
 * The result of one check.
 *
 * @param advice how to mend it; empty if all is well
 */
record Finding(String name, Status status, String detail, String advice) {
  enum Status {
    OK,
    /** The roles work, but not in full. */
    WARNING,
    /** The roles do not work. */
    MISSING;

    String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Finding ok(String name, String detail) {
    return new Finding(name, Status.OK, detail, "");
  }

  static Finding warning(String name, String detail, String advice) {
    return new Finding(name, Status.WARNING, detail, advice);
  }

  static Finding missing(String name, String detail, String advice) {
    return new Finding(name, Status.MISSING, detail, advice);
  }

  /** For a lack that something else makes up for. */
  Finding softened() {
    return status == Status.MISSING ? warning(name, detail, advice) : this;
  }
}
