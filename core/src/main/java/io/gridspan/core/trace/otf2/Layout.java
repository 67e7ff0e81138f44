package io.gridspan.core.trace.otf2;

/**
 * What all files of an archive share. Except for the anchor, a file is a series of chunks of one
 * size, of which the last is cut off behind the end mark.
 *
 * <pre>
 * chunk    03, byte order, number of its first and last event (8 bytes each), records, 00 ...
 * record   type, length (1 byte, or FF and 8 bytes), fields
 * event    [05, time (8 bytes)] [record of attributes] record
 * integer  count of bytes, those bytes; the count FF means undefined
 * end      02 01
 * </pre>
 */
final class Layout {
  static final int END_OF_CHUNK = 0;
  static final int END_OF_BUFFER = 1;
  static final int END_OF_FILE = 2;
  static final int CHUNK_HEADER = 3;
  static final int TIMESTAMP = 5;
  static final int ATTRIBUTES = 6;

  static final int BIG_ENDIAN = 0x23;
  static final int LITTLE_ENDIAN = 0x42;
  static final int LONG_LENGTH = 0xFF;
  static final int UNDEFINED_COUNT = 0xFF;

  /** An integer of either width with all its bits set. */
  static final int UNDEFINED = -1;

  static final int HEADER_BYTES = 18;
  static final int LAST_EVENT_AT = 10;
  static final int MIN_CHUNK_BYTES = 256 << 10;
  static final int MAX_CHUNK_BYTES = 16 << 20;

  private Layout() {}
}
