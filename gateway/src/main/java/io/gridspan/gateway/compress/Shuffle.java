package io.gridspan.gateway.compress;

/**
 * Groups bytes by their place in an element, since the high bytes of neighbours are often alike.
 */
final class Shuffle {
  /** One more than the highest element tag of the rank protocol. */
  static final int ELEMENT_TAGS = 7;

  private Shuffle() {}

  static int width(int element) {
    return switch (element) {
      case 2 -> 2;
      case 3, 5 -> 4;
      case 4, 6 -> 8;
      default -> 1;
    };
  }

  /** Bytes after the last whole element stay at the end. */
  static void apply(byte[] from, byte[] to, int size, int width) {
    int count = size / width;
    for (int place = 0, out = 0; place < width; place++) {
      for (int in = place, end = out + count; out < end; in += width) {
        to[out++] = from[in];
      }
    }
    System.arraycopy(from, count * width, to, count * width, size % width);
  }

  static void undo(byte[] from, byte[] to, int size, int width) {
    int count = size / width;
    for (int place = 0, in = 0; place < width; place++) {
      for (int out = place, end = in + count; in < end; out += width) {
        to[out] = from[in++];
      }
    }
    System.arraycopy(from, count * width, to, count * width, size % width);
  }
}
