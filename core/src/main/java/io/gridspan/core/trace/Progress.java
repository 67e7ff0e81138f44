package io.gridspan.core.trace;

import java.io.IOException;

/** Hears, perhaps thousands of times a second, how far a long task is. It may throw to end it. */
@FunctionalInterface
public interface Progress {
  Progress IGNORED = share -> {};

  /** The share is from 0 to 1. */
  void reached(double share) throws IOException;

  /** For a step that takes the task from one share to another. */
  default Progress between(double from, double to) {
    return share -> reached(from + share * (to - from));
  }
}
