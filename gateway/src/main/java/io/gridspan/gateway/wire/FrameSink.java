package io.gridspan.gateway.wire;

import io.netty.buffer.ByteBuf;

/** Takes frames where they lie, so that passing one on allocates nothing. */
@FunctionalInterface
public interface FrameSink {
  /**
   * The buffer is lent for the call; a sink that needs it longer retains it. The bytes before the
   * index have been dealt with, and the sink may overwrite them.
   */
  void onFrame(ByteBuf buffer, int index, int size);
}
