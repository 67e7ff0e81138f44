package io.gridspan.gateway.compress;

/** A way to compress one chunk, and what to expect of it. */
sealed interface Plan {
  /** To leave so little, zstd alone only compares long runs, at the speed of memory. */
  double NOTHING_LEFT = 1.0 / 32;

  /** Per byte, for copying, shuffling and the checksum: what planes cost at the least. */
  double SHUFFLE_NS = 0.6;

  double ZSTD_CALL_NS = 4000;

  Method method();

  /** The compressed size over the original size. */
  double kept();

  /** The time per byte with compiled code on a 2 GHz core, which {@link Pace} scales. */
  double nominalNs(int size);

  /** zstd alone; if {@code quick}, with a sparser search and without entropy coding. */
  record Whole(boolean quick, double kept) implements Plan {
    @Override
    public Method method() {
      return Method.ZSTD;
    }

    /** zstd runs through long matches, and slows down with what it has to write. */
    @Override
    public double nominalNs(int size) {
      return 0.1 + Math.min(kept, 0.4) * (quick ? 4 : 10) + ZSTD_CALL_NS / size;
    }
  }

  /** {@code busyPlanes} are the packed ones that are more than a few runs. */
  record Shuffled(Layout layout, double kept, int busyPlanes) implements Plan {
    private static final double DIFFERENCES_NS = 0.4;
    private static final double HUFFMAN_NS = 3;

    @Override
    public Method method() {
      return Method.PLANES;
    }

    @Override
    public double nominalNs(int size) {
      return SHUFFLE_NS
          + DIFFERENCES_NS * Math.ceil((double) layout.order() / Differences.ORDERS_PER_PASS)
          + HUFFMAN_NS * busyPlanes / layout.width()
          + ZSTD_CALL_NS * Integer.bitCount(layout.packed()) / size;
    }
  }
}
