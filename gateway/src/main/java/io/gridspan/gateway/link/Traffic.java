package io.gridspan.gateway.link;

import io.gridspan.core.job.LinkStats;
import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;

/** Counts what crosses a link in one direction. */
final class Traffic {
  private long messages;
  private long payloadBytes;
  private long wireBytes;

  void countFrame(ByteBuf buffer, int index, int size) {
    if (Frames.channel(buffer, index) == Frames.MESSAGE_CHANNEL) {
      int type = Frames.type(buffer, index);
      messages += type == Frames.ENVELOPE ? 1 : 0;
      payloadBytes += Frames.payloadBytes(type, size);
    } else if (Frames.channel(buffer, index) == Frames.FILE_CHANNEL) {
      payloadBytes += Frames.fileBytes(buffer, index, size);
    }
  }

  void countWire(long bytes) {
    wireBytes += bytes;
  }

  long wireBytes() {
    return wireBytes;
  }

  LinkStats toStats(String from, String to) {
    return new LinkStats(from, to, messages, payloadBytes, wireBytes);
  }
}
