package io.gridspan.core.trace.chrome;

/** Where an event's text lies, as one long that sorts in the order of the file. */
final class Place {
  private static final int LENGTH_BITS = 25;

  static final int MAX_LENGTH = (1 << LENGTH_BITS) - 1;
  static final long MAX_OFFSET = Long.MAX_VALUE >> LENGTH_BITS;

  private Place() {}

  static long of(long offset, long length) {
    return offset << LENGTH_BITS | length;
  }

  static long offset(long place) {
    return place >> LENGTH_BITS;
  }

  static int length(long place) {
    return (int) (place & MAX_LENGTH);
  }
}
