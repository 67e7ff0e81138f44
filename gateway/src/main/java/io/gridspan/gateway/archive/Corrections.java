package io.gridspan.gateway.archive;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The receives that are to be moved or left out, by stream. There may be many, so it is a file. */
final class Corrections implements Closeable {
  /** In place of a new time. */
  static final long LEFT_OUT = -1;

  private static final int ENTRY_BYTES = 2 * Long.BYTES;
  private static final int BUFFER_BYTES = 32 * ENTRY_BYTES;

  private final Path path;
  private final Chains file;
  private final Map<Integer, ByteBuffer> buffers = new HashMap<>();

  Corrections(Path path, int streams) throws IOException {
    this.path = path;
    file = new Chains(path);
    try {
      file.startWriting(streams);
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** In the order of the stream's records. */
  void add(int stream, long record, long time) throws IOException {
    ByteBuffer buffer = buffers.computeIfAbsent(stream, key -> ByteBuffer.allocate(BUFFER_BYTES));
    if (!buffer.putLong(record).putLong(time).hasRemaining()) {
      flush(stream);
    }
  }

  Cursor of(int stream) throws IOException {
    flush(stream);
    return new Cursor(new BufferedInputStream(file.open(stream, Long.MAX_VALUE)));
  }

  @Override
  public void close() throws IOException {
    file.close();
    Files.deleteIfExists(path);
  }

  @SuppressWarnings("ByteBufferBackingArray") // All are from allocate.
  private void flush(int stream) throws IOException {
    ByteBuffer buffer = buffers.remove(stream);
    if (buffer != null) {
      file.append(stream, buffer.array(), buffer.position());
    }
  }

  /** One stream's corrections. */
  static final class Cursor {
    private final InputStream in;
    private ByteBuffer entry;

    private Cursor(InputStream in) throws IOException {
      this.in = in;
      entry = ByteBuffer.wrap(in.readNBytes(ENTRY_BYTES));
    }

    /** Corrects the receive at the cursor. False if it is to be left out. */
    boolean applyTo(TimedRecords records) throws IOException {
      if (entry.capacity() < ENTRY_BYTES || entry.getLong(0) != records.index()) {
        return true;
      }
      long time = entry.getLong(Long.BYTES);
      entry = ByteBuffer.wrap(in.readNBytes(ENTRY_BYTES));
      if (time != LEFT_OUT) {
        records.delayTo(time);
      }
      return time != LEFT_OUT;
    }
  }
}
