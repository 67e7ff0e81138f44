package io.gridspan.core.trace.otf2;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Writes a file of definitions or events. The file is open only while a buffer is written to it, so
 * any number of these can be in use at once.
 */
final class ChunkWriter {
  private static final int FLUSH_BYTES = 30 << 10;
  private static final int TIMESTAMP_BYTES = 9;

  private final Path path;
  private final int chunkBytes;
  private final boolean bigEndian;
  private final Encoder fields;
  private final Encoder record;
  private Encoder buffer;
  private long chunkStart;
  private long flushed;
  private long events;
  private long stamped;

  ChunkWriter(Path path, int chunkBytes, boolean bigEndian) throws IOException {
    this.path = Files.createFile(path);
    this.chunkBytes = chunkBytes;
    this.bigEndian = bigEndian;
    fields = new Encoder(bigEndian);
    record = new Encoder(bigEndian);
    buffer = new Encoder(bigEndian);
    startChunk();
  }

  /** An empty place for the fields of the next record. */
  Encoder fields() {
    return fields.clear();
  }

  long events() {
    return events;
  }

  void definition(int type, Encoder fields) throws IOException {
    record.clear().record(type, fields);
    definition(record.array(), 0, record.size());
  }

  void definition(byte[] bytes, int from, int count) throws IOException {
    makeRoom(count);
    buffer.raw(bytes, from, count);
  }

  void event(long time, int type, Encoder fields) throws IOException {
    if (EventType.isBare(type)) {
      record.clear().u8(type).raw(fields);
    } else {
      record.clear().record(type, fields);
    }
    event(time, record.array(), 0, record.size());
  }

  /** The bytes are a whole record, perhaps with a record of attributes before it. */
  void event(long time, byte[] bytes, int from, int count) throws IOException {
    makeRoom(TIMESTAMP_BYTES + count);
    if (time != stamped) {
      buffer.u8(Layout.TIMESTAMP).fixed(time, 8);
      stamped = time;
    }
    buffer.raw(bytes, from, count);
    events++;
  }

  void finish() throws IOException {
    makeRoom(1);
    buffer.u8(Layout.END_OF_FILE).u8(Layout.END_OF_BUFFER);
    flush(true);
    buffer = new Encoder(bigEndian);
  }

  /** Keeps one more byte free, for the mark that ends the chunk. */
  private void makeRoom(int count) throws IOException {
    if (Layout.HEADER_BYTES + count >= chunkBytes) {
      throw new IOException(
          "a record of %d bytes does not fit OTF2 chunks of %d".formatted(count, chunkBytes));
    }
    if (flushed + buffer.size() + count >= chunkStart + chunkBytes) {
      flush(true);
      chunkStart += chunkBytes;
      flushed = chunkStart; // Writing there fills the gap with zeros, which end a chunk.
      startChunk();
    } else if (buffer.size() >= FLUSH_BYTES) {
      flush(false);
    }
  }

  private void startChunk() {
    buffer.header().fixed(events + 1, 8).fixed(0, 8);
    stamped = -1;
  }

  private void flush(boolean endsChunk) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
      file.seek(flushed);
      file.write(buffer.array(), 0, buffer.size());
      flushed += buffer.size();
      if (endsChunk && events > 0) {
        file.seek(chunkStart + Layout.LAST_EVENT_AT);
        file.write(buffer.clear().fixed(events, 8).array(), 0, 8);
      }
      buffer.clear();
    }
  }
}
