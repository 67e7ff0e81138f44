package io.gridspan.agents.worker;

import java.nio.ByteBuffer;

/** Bytes that are added at one end and dropped at the other. */
final class ByteQueue {
  private static final int LEAST_BYTES = 64 << 10;
  private static final int KEPT_BYTES = 4 << 20;

  private byte[] buffer = new byte[LEAST_BYTES];
  private int start;
  private int length;

  int length() {
    return length;
  }

  void add(ByteBuffer bytes) {
    int needed = length + bytes.remaining();
    if (start + needed > buffer.length) {
      byte[] target = 2 * needed > buffer.length ? new byte[2 * needed] : buffer;
      System.arraycopy(buffer, start, target, 0, length);
      buffer = target;
      start = 0;
    }
    bytes.get(bytes.position(), buffer, start + length, bytes.remaining());
    length = needed;
  }

  /** Valid until the next change. */
  ByteBuffer view(int offset, int most) {
    return ByteBuffer.wrap(buffer, start + offset, Math.min(most, length - offset));
  }

  void drop(int count) {
    start += count;
    length -= count;
    if (length == 0 && buffer.length > KEPT_BYTES) {
      buffer = new byte[LEAST_BYTES];
      start = 0;
    }
  }
}
