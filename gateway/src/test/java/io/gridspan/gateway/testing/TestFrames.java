package io.gridspan.gateway.testing;

import io.gridspan.gateway.wire.FrameSink;
import io.gridspan.gateway.wire.Frames;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Frames of the rank protocol, built apart from the code under test. */
public final class TestFrames {
  private TestFrames() {}

  public static byte[] frame(
      int channel, int type, int flags, int source, int destination, byte[] body) {
    return ByteBuffer.allocate(16 + body.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(body.length)
        .put(new byte[] {(byte) channel, (byte) type, (byte) flags, 6})
        .putInt(source)
        .putInt(destination)
        .put(body)
        .array();
  }

  /** A DATA frame if it is bulk, else an ENVELOPE. */
  public static byte[] message(boolean bulk, int source, int destination, byte[] body) {
    return frame(1, bulk ? 2 : 1, bulk ? 1 : 0, source, destination, body);
  }

  /** Mostly small, some near each size at which the code changes its ways. */
  public static byte[] randomMessage(Random random, int source, int destination) {
    int[] limits = {1, 60, 60, 2000, 40_000, Frames.MAX_BODY_BYTES + 1};
    byte[] body = new byte[random.nextInt(limits[random.nextInt(limits.length)])];
    if (random.nextBoolean()) {
      random.nextBytes(body);
    }
    return message(random.nextBoolean(), source, destination, body);
  }

  public static byte[] concat(List<byte[]> frames) {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    frames.forEach(all::writeBytes);
    return all.toByteArray();
  }

  /** The frames of one lane, as one array. */
  public static byte[] lane(List<byte[]> frames, boolean bulk) {
    return concat(frames.stream().filter(frame -> (frame[6] & 1) == (bulk ? 1 : 0)).toList());
  }

  public static List<Integer> plainFramesBeforeEachBulkFrame(List<byte[]> frames) {
    List<Integer> counts = new ArrayList<>();
    for (int i = 0; i < frames.size(); i++) {
      if (frames.get(i)[6] == 1) {
        counts.add(i - counts.size());
      }
    }
    return counts;
  }

  /** Lends a frame to a sink the way a reader does, with room for a header before it. */
  public static void offer(byte[] frame, ByteBufAllocator allocator, FrameSink sink) {
    ByteBuf buffer = allocator.directBuffer(16 + frame.length).writeZero(16).writeBytes(frame);
    try {
      sink.onFrame(buffer, 16, frame.length);
    } finally {
      buffer.release();
    }
  }

  public static FrameSink collectInto(List<byte[]> frames) {
    return (buffer, index, size) -> frames.add(ByteBufUtil.getBytes(buffer, index, size));
  }
}
