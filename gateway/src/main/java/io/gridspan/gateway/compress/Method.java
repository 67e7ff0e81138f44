package io.gridspan.gateway.compress;

import io.gridspan.gateway.wire.ProtocolException;

/** How a chunk is encoded. */
public enum Method {
  NONE(0),
  ZSTD(1),
  /** The first bytes of all elements, then their second bytes and so on, and zstd over that. */
  SHUFFLE_ZSTD(2);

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
      case 2 -> SHUFFLE_ZSTD;
      default -> throw new ProtocolException("a chunk with the unknown encoding " + code);
    };
  }
}
