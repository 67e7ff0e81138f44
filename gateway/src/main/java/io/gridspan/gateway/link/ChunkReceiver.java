package io.gridspan.gateway.link;

import io.gridspan.gateway.compress.Codec;
import io.gridspan.gateway.compress.Method;
import io.gridspan.gateway.wire.FrameSink;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.netty.buffer.ByteBuf;
import java.util.function.IntPredicate;

/** The receiving half of a link: it checks and expands chunks, and passes their frames on. */
final class ChunkReceiver {
  private final IntPredicate senders;
  private final IntPredicate receivers;
  private final Codec codec;
  private final Traffic traffic;
  private final FrameSink sink;

  ChunkReceiver(
      IntPredicate senders, IntPredicate receivers, Codec codec, Traffic traffic, FrameSink sink) {
    this.senders = senders;
    this.receivers = receivers;
    this.codec = codec;
    this.traffic = traffic;
    this.sink = sink;
  }

  void onChunk(ByteBuf buffer, int index, int size) {
    Method method = LinkFrames.method(buffer, index);
    int expandedBytes = LinkFrames.expandedBytes(buffer, index);
    int start = index + Frames.HEADER_BYTES;
    int bodyBytes = size - Frames.HEADER_BYTES;
    if (method == Method.NONE) {
      if (expandedBytes != bodyBytes) {
        throw new ProtocolException("a chunk of " + bodyBytes + " bytes, not " + expandedBytes);
      }
      unpack(buffer, start, start + bodyBytes);
      return;
    }
    ByteBuf expanded = buffer.alloc().directBuffer(expandedBytes);
    try {
      int element = LinkFrames.element(buffer, index);
      codec.expand(method, element, buffer.slice(start, bodyBytes), expanded, expandedBytes);
      unpack(expanded, 0, expandedBytes);
    } finally {
      expanded.release();
    }
  }

  private void unpack(ByteBuf buffer, int start, int end) {
    int index = start;
    while (index < end) {
      int room = end - index - Frames.HEADER_BYTES;
      if (room < 0) {
        throw new ProtocolException("a chunk that ends inside a frame's header");
      }
      int size = Frames.checkedSize(buffer, index, room);
      int source = Frames.source(buffer, index);
      int destination = Frames.destination(buffer, index);
      if (!senders.test(source) || !receivers.test(destination)) {
        throw new ProtocolException(
            "a frame from rank " + source + " to rank " + destination + " on the wrong link");
      }
      if (Frames.channel(buffer, index) == Frames.CONTROL_CHANNEL) {
        throw new ProtocolException("a control frame for rank " + destination);
      }
      traffic.countFrame(buffer, index, size);
      sink.onFrame(buffer, index, size);
      index += size;
    }
  }
}
