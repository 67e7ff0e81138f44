package io.gridspan.gateway.launch;

import io.gridspan.core.job.Outcome;

/** A site cannot start. The message is for the user. */
final class LaunchException extends Exception {
  static final int NOT_EXECUTABLE = 126;
  static final int NOT_FOUND = 127;

  private final int status;

  LaunchException(String message) {
    this(1, message);
  }

  LaunchException(int status, String message) {
    super(message);
    this.status = status;
  }

  Outcome toOutcome(String site) {
    return new Outcome(status, "site " + site + ": " + getMessage());
  }
}
