package io.gridspan.gateway.compress;

import io.gridspan.gateway.wire.ProtocolException;
import java.nio.ByteBuffer;

/**
 * The parameters of {@link Method#PLANES}, a byte each on the wire.
 *
 * @param width the bytes of an element, and so the number of planes
 * @param stride the elements of a record: differences are taken between elements this far apart
 * @param order how many times differences are taken
 * @param packed a bit for each plane that passes through zstd, from the least significant byte
 */
record Layout(int width, int stride, int order, int packed) {
  static final int BYTES = 4;
  static final int MAX_STRIDE = 32;
  static final int MAX_ORDER = 2 * Differences.ORDERS_PER_PASS;

  static Layout read(ByteBuffer in) {
    int width = Byte.toUnsignedInt(in.get());
    int stride = Byte.toUnsignedInt(in.get());
    int order = Byte.toUnsignedInt(in.get());
    int packed = Byte.toUnsignedInt(in.get());
    Layout layout = new Layout(width, stride, order, packed);
    if (Integer.bitCount(width) != 1
        || width > Long.BYTES
        || stride < 1
        || stride > MAX_STRIDE
        || order > MAX_ORDER
        || packed >> width != 0) {
      throw new ProtocolException("a chunk with the impossible " + layout);
    }
    return layout;
  }

  void write(ByteBuffer out) {
    out.put((byte) width).put((byte) stride).put((byte) order).put((byte) packed);
  }

  boolean isPacked(int plane) {
    return (packed >> plane & 1) != 0;
  }

  Layout storing(int plane) {
    return new Layout(width, stride, order, packed & ~(1 << plane));
  }
}
