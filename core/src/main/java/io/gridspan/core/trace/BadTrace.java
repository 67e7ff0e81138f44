package io.gridspan.core.trace;

import java.io.IOException;

/** A trace is damaged, cut short, over a limit, or none at all. Trying again will not help. */
public final class BadTrace extends IOException {
  /** The file has the name that its owner knows it by, and is never a temporary copy. */
  public BadTrace(String file, String problem) {
    super(file + ": " + problem);
  }

  public static BadTrace atByte(String file, long offset, String problem) {
    return new BadTrace(file + ", byte " + offset, problem);
  }

  public static BadTrace atLine(String file, long line, String problem) {
    return new BadTrace(file + ", line " + line, problem);
  }
}
