package io.gridspan.core.trace.files;

import io.gridspan.core.trace.BadTrace;

/** How far compressed files may grow. Real traces grow 5 to 50 times, and gzip's best is 1,030. */
final class Expansion {
  private static final int MAX_RATIO = 400;
  private static final long ALWAYS_ALLOWED = 64L << 20;
  private static final long MAX_BYTES = 256L << 30;

  private Expansion() {}

  static void check(String file, long packed, long plain) throws BadTrace {
    if (plain > MAX_BYTES) {
      throw new BadTrace(file, "it expands to over " + (MAX_BYTES >> 30) + " GiB");
    }
    if (plain > ALWAYS_ALLOWED + MAX_RATIO * packed) {
      throw new BadTrace(
          file,
          "it expands over %d times, like an archive bomb; if it is a trace, give it uncompressed"
              .formatted(MAX_RATIO));
    }
  }
}
