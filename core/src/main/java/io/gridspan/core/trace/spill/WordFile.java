package io.gridspan.core.trace.spill;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;

/** A scratch file of longs, which is appended to, flushed, and then read anywhere. */
final class WordFile {
  static final int BLOCK_WORDS = 8192;

  private final FileChannel channel;
  private final ByteBuffer bytes =
      ByteBuffer.allocate(BLOCK_WORDS * Long.BYTES).order(ByteOrder.nativeOrder());
  private final LongBuffer words = bytes.asLongBuffer();

  WordFile(FileChannel channel) {
    this.channel = channel;
  }

  void append(long[] source, int from, int count) throws IOException {
    if (words.remaining() < count) {
      flush();
    }
    words.put(source, from, count);
  }

  void flush() throws IOException {
    bytes.clear().limit(words.position() * Long.BYTES);
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
    words.clear();
  }

  /** Reads at most a block. */
  void read(long firstWord, long[] target, int count) throws IOException {
    bytes.clear().limit(count * Long.BYTES);
    while (bytes.hasRemaining()) {
      if (channel.read(bytes, firstWord * Long.BYTES + bytes.position()) < 0) {
        throw new EOFException("a scratch file has lost its end");
      }
    }
    words.get(0, target, 0, count);
  }

  void close() throws IOException {
    channel.close();
  }
}
