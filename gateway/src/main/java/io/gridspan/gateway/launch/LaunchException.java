package io.gridspan.gateway.launch;

import io.gridspan.core.job.Outcome;

/** A site cannot start. The message is for the user. */
public final class LaunchException extends Exception {
  public static final int NOT_EXECUTABLE = 126;
  public static final int NOT_FOUND = 127;

  private final int status;

  public LaunchException(String message) {
    this(1, message);
  }

  public LaunchException(int status, String message) {
    super(message);
    this.status = status;
  }

  public Outcome toOutcome(String site) {
    return new Outcome(status, "site " + site + ": " + getMessage());
  }
}
