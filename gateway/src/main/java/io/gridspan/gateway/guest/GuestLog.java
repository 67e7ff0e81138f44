package io.gridspan.gateway.guest;

/** Where the job's log takes what portable ranks print, and what is said about them. */
public interface GuestLog {
  /** Whole lines, without control characters but tabs. */
  void print(boolean toErrors, String lines);

  /** A message of gridspan's own. */
  void say(String message);
}
