package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over the records of a file of definitions or events. The file is open only while the
 * buffer is filled, so any number of these can be in use at once.
 */
final class ChunkReader {
  private static final int TIMESTAMP_BYTES = 9;

  private final Path path;
  private final String shown;
  private final long fileBytes;
  private final int chunkBytes;
  private final boolean holdsEvents;
  private final Decoder fields;

  /** Holds the file from {@code base} on, up to {@code limit} and never beyond a chunk's end. */
  private byte[] buffer;

  private long base;
  private int limit;
  private long chunkEnd;
  private long lastOfChunk;

  /** The record is from {@code start} to {@code end}, with any attributes that belong to it. */
  private int start;

  private int end;
  private int fieldsAt;
  private int type;
  private long count;
  private long time;
  private boolean isOver;

  private ChunkReader(
      ArchiveFiles files, String file, int chunkBytes, int bufferBytes, boolean holdsEvents)
      throws IOException {
    path = files.path(file);
    shown = files.shown(file);
    if (!Files.isRegularFile(path)) {
      throw new BadTrace(shown, "this file of the OTF2 archive is missing");
    }
    fileBytes = Files.size(path);
    this.chunkBytes = chunkBytes;
    this.holdsEvents = holdsEvents;
    fields = new Decoder(shown, "a record is too short for its fields");
    buffer = new byte[(int) Math.min(fileBytes, bufferBytes)];
    startChunk();
  }

  static ChunkReader ofDefinitions(ArchiveFiles files, String file, Anchor anchor)
      throws IOException {
    return new ChunkReader(files, file, anchor.definitionChunkBytes(), 64 << 10, false);
  }

  static ChunkReader ofEvents(ArchiveFiles files, long location, Anchor anchor, int bufferBytes)
      throws IOException {
    return new ChunkReader(
        files, files.events(location), anchor.eventChunkBytes(), bufferBytes, true);
  }

  /** Moves to the next record, if there is one. */
  boolean next() throws IOException {
    while (!isOver) {
      start = end;
      type = byteAt(0);
      if (type == Layout.TIMESTAMP && holdsEvents) {
        readTime();
      } else if (type == Layout.END_OF_CHUNK) {
        checkCount();
        startChunk();
      } else if (type == Layout.END_OF_FILE) {
        checkCount();
        checkEnd();
      } else {
        readRecord();
        return true;
      }
    }
    return false;
  }

  int type() {
    return type;
  }

  /** By the location's own clock. */
  long time() {
    return time;
  }

  /** How many records came before this one; after the last, one less than there are. */
  long number() {
    return count - 1;
  }

  boolean isBigEndian() {
    return fields.isBigEndian();
  }

  /** The record's fields, from the first. */
  Decoder fields() {
    return fields.over(buffer, base, fieldsAt, end);
  }

  /** The fields of the event's list of attributes, if it has a short one. */
  @Nullable Decoder attributes() {
    boolean hasShortList =
        (buffer[start] & 0xFF) == Layout.ATTRIBUTES && (buffer[start + 1] & 0xFF) != 0xFF;
    return hasShortList ? fields.over(buffer, base, start + 2, fieldsAt) : null;
  }

  byte[] copy() {
    return Arrays.copyOfRange(buffer, start, end);
  }

  void copyDefinitionTo(ChunkWriter out) throws IOException {
    out.definition(buffer, start, end - start);
  }

  void copyEventTo(ChunkWriter out, long atTime) throws IOException {
    out.event(atTime, buffer, start, end - start);
  }

  BadTrace bad(String problem) {
    return BadTrace.atByte(shown, base + start, problem);
  }

  private void readTime() throws IOException {
    require(TIMESTAMP_BYTES);
    end = start + TIMESTAMP_BYTES;
    long stamp = fields.over(buffer, base, start + 1, end).fixed(8);
    if (stamp < time) {
      throw bad(
          stamp < 0
              ? "the time " + Long.toUnsignedString(stamp) + " is over the limit of 2^63 ticks"
              : "the time falls from %d to %d ticks".formatted(time, stamp));
    }
    time = stamp;
  }

  private void readRecord() throws IOException {
    int at = 0;
    if (type == Layout.ATTRIBUTES && holdsEvents) {
      at = measure(0);
      type = byteAt(at);
    }
    if (type < (holdsEvents ? EventType.BUFFER_FLUSH : DefinitionType.CLOCK)) {
      throw bad("no record has the type " + type);
    }
    int length = measure(at);
    end = start + length;
    fieldsAt += start;
    count++;
  }

  /** Reads the record that is {@code at} bytes behind the start, and says where it ends. */
  private int measure(int at) throws IOException {
    long length = byteAt(at + 1);
    if (holdsEvents && EventType.isBare(type)) {
      fieldsAt = at + 1;
      length = length == Layout.UNDEFINED_COUNT ? 1 : 1 + length;
    } else if (length == Layout.LONG_LENGTH) {
      fieldsAt = at + 10;
      require(fieldsAt);
      length = fields.over(buffer, base, start + at + 2, start + fieldsAt).fixed(8);
      if (length < 0 || length > chunkBytes) {
        throw bad("a record claims to have " + Long.toUnsignedString(length) + " bytes");
      }
    } else {
      fieldsAt = at + 2;
    }
    require(fieldsAt + (int) length);
    return fieldsAt + (int) length;
  }

  private void startChunk() throws IOException {
    base = chunkEnd;
    chunkEnd += chunkBytes;
    start = 0;
    limit = 0;
    require(Layout.HEADER_BYTES);
    end = Layout.HEADER_BYTES;
    fields.over(buffer, base, 0, end).header();
    fields.fixed(8);
    lastOfChunk = fields.fixed(8);
  }

  /** A stretch of zeros looks like the end of a chunk; only the count shows what it replaced. */
  private void checkCount() throws BadTrace {
    if (holdsEvents && count != lastOfChunk) {
      throw bad(
          "the chunk ends with event %d, but its header says %s"
              .formatted(count, Long.toUnsignedString(lastOfChunk)));
    }
  }

  private void checkEnd() throws IOException {
    if (byteAt(1) != Layout.END_OF_BUFFER || fileBytes > chunkEnd) {
      throw bad("the file goes on behind its end mark");
    }
    isOver = true;
  }

  private int byteAt(int at) throws IOException {
    require(at + 1);
    return buffer[start + at] & 0xFF;
  }

  private void require(int bytes) throws IOException {
    if (bytes > limit - start) {
      refill(bytes);
    }
  }

  private void refill(int bytes) throws IOException {
    base += start;
    start = 0;
    if (base + bytes > chunkEnd) {
      throw bad("a record runs over the end of its chunk");
    }
    if (base + bytes > fileBytes) {
      throw BadTrace.atByte(shown, fileBytes, "the file is cut short");
    }
    if (bytes > buffer.length) {
      buffer = new byte[bytes];
    }
    limit = (int) Math.min(buffer.length, Math.min(chunkEnd, fileBytes) - base);
    try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
      file.seek(base);
      file.readFully(buffer, 0, limit);
    }
  }
}
