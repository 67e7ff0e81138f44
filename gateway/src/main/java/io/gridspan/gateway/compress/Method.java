package io.gridspan.gateway.compress;

import io.gridspan.gateway.wire.ProtocolException;

/** How a chunk is encoded. */
public enum Method {
  NONE(0),
  /** zstd over the bytes as they are. */
  ZSTD(1),
  /** Differences of the elements, shuffled into byte planes, and zstd over some of those. */
  PLANES(2);

  private final int code;

  Method(int code) {
    this.code = code;
  }

  /** The number on the wire. */
  public int code() {
    return code;
  }

  public static Method ofCode(int code) {
    return switch (code) {
      case 0 -> NONE;
      case 1 -> ZSTD;
      case 2 -> PLANES;
      default -> throw new ProtocolException("a chunk with the unknown encoding " + code);
    };
  }
}
