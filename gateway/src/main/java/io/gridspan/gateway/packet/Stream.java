package io.gridspan.gateway.packet;

import io.netty.buffer.ByteBuf;

/** One of a link's connections. A write may report its loss, or new room, before it returns. */
public interface Stream {
  boolean isWritable();

  /** Takes over both buffers. The second may be empty. */
  void send(ByteBuf head, ByteBuf rest);
}
