package io.gridspan.core.archive;

import io.gridspan.core.Texts;
import java.io.IOException;

/** Bounds what a library reads while it collects names and headers, which it keeps in memory. */
final class Budget {
  private long left = Long.MAX_VALUE;

  interface Step<T> {
    T run() throws IOException;
  }

  <T> T within(long bytes, Step<T> step) throws IOException {
    left = bytes;
    try {
      return step.run();
    } finally {
      left = Long.MAX_VALUE;
    }
  }

  int spend(int bytes) {
    left -= Math.max(bytes, 0);
    Texts.require(left >= 0, "its headers are far larger than its files could need");
    return bytes;
  }
}
