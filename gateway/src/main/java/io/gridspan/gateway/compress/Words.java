package io.gridspan.gateway.compress;

import io.gridspan.gateway.wire.Frames;
import java.nio.ByteBuffer;

/**
 * A chunk as little-endian 64-bit words, and the room to rewrite them in. Loops over arrays are
 * fast even before the JIT compiler's last stage, which loops over buffers are not.
 */
final class Words {
  /** Eight words, which a shuffle turns into one word of each plane. */
  static final int GROUP_BYTES = 64;

  /**
   * Hot loops take this many steps per call. The JVM compiles a method that is called often much
   * sooner than one that loops for long.
   */
  static final int STEPS_PER_CALL = 512;

  private long[] values = new long[Frames.MAX_FRAME_BYTES / Long.BYTES];
  private long[] spare = new long[values.length];
  private int count;

  /**
   * The bytes before the first word. Words are counted from a chunk's end, where its payload is,
   * since the fields before that have any length.
   */
  static int headBytes(int size) {
    return size % GROUP_BYTES;
  }

  /** Makes room for a chunk of this size. */
  void resize(int size) {
    count = (size - headBytes(size)) / Long.BYTES;
  }

  void load(ByteBuffer chunk) {
    resize(chunk.limit());
    chunk.position(headBytes(chunk.limit())).asLongBuffer().get(values, 0, count);
    chunk.rewind();
  }

  /** Puts the words after the chunk's head. */
  void store(ByteBuffer chunk) {
    chunk.position(headBytes(chunk.limit())).asLongBuffer().put(values, 0, count);
  }

  int count() {
    return count;
  }

  long[] values() {
    return values;
  }

  /** Where a pass writes its result, before it calls {@link #swap}. */
  long[] spare() {
    return spare;
  }

  void swap() {
    long[] result = spare;
    spare = values;
    values = result;
  }
}
