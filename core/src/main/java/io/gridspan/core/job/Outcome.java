package io.gridspan.core.job;

/**
 * How a job, or a part of it, ended.
 *
 * @param status the exit status, 0 to 255
 * @param message what to tell the user; empty if there is nothing to tell
 */
public record Outcome(int status, String message) {
  public static final Outcome SUCCESS = new Outcome(0, "");

  /** A failure that has no exit status of its own. */
  public static Outcome failure(String message) {
    return new Outcome(1, message);
  }
}
