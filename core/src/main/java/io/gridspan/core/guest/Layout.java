package io.gridspan.core.guest;

import io.gridspan.core.Texts;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What both kinds of message share: a byte for the kind, and then little-endian fields. */
final class Layout {
  private Layout() {}

  static ByteBuffer start(int kind, int bodyBytes) {
    return ByteBuffer.allocate(1 + bodyBytes).order(ByteOrder.LITTLE_ENDIAN).put((byte) kind);
  }

  static ByteBuffer reader(ByteBuffer message, int maxBytes) {
    Texts.require(
        message.remaining() <= maxBytes,
        "a message of " + message.remaining() + " bytes, where the limit is " + maxBytes);
    return message.slice().order(ByteOrder.LITTLE_ENDIAN);
  }
}
