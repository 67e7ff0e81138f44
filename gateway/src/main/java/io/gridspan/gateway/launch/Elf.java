package io.gridspan.gateway.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What the dynamic loader reads from a 64-bit ELF file. Running ldd instead would run the loader on
 * a program that may be meant for other nodes, and take longer.
 *
 * @param hasInterpreter false for a library, and for a statically linked program
 * @param rpath folders searched before LD_LIBRARY_PATH
 * @param runpath folders searched after it
 * @param mpiSymbols the dynamic symbols that have "mpi" in their names; none for a library
 */
public record Elf(
    boolean hasInterpreter,
    List<String> needed,
    List<String> rpath,
    List<String> runpath,
    List<String> mpiSymbols) {
  private static final int MAGIC = 0x464C457F;
  private static final int CLASS_64_LITTLE_ENDIAN = 0x0102;
  private static final int HEADER_BYTES = 64;
  private static final int SEGMENT_BYTES = 56;
  private static final int MAX_DYNAMIC_BYTES = 64 * 1024;
  private static final int MAX_STRING_BYTES = 16 * 1024;
  private static final int MAX_STRING_TABLE_BYTES = 64 << 20;

  private static final int PT_LOAD = 1;
  private static final int PT_DYNAMIC = 2;
  private static final int PT_INTERP = 3;
  private static final long DT_NEEDED = 1;
  private static final long DT_STRTAB = 5;
  private static final long DT_STRSZ = 10;
  private static final long DT_RPATH = 15;
  private static final long DT_RUNPATH = 29;

  private record Segment(int type, long offset, long address, long size) {}

  private record Entry(long tag, long value) {}

  /** Returns nothing for a script, or any other file that cannot be read as ELF. */
  public static Optional<Elf> read(Path path) {
    if (!Files.isRegularFile(path)) {
      return Optional.empty(); // Opening a named pipe would block.
    }
    try (FileChannel file = FileChannel.open(path)) {
      ByteBuffer header = bytes(file, 0, HEADER_BYTES);
      if (header.getInt(0) != MAGIC || header.getShort(4) != CLASS_64_LITTLE_ENDIAN) {
        return Optional.empty();
      }
      return Optional.of(parse(file, segments(file, header)));
    } catch (IOException | IndexOutOfBoundsException e) {
      return Optional.empty();
    }
  }

  private static List<Segment> segments(FileChannel file, ByteBuffer header) throws IOException {
    int count = Short.toUnsignedInt(header.getShort(56));
    ByteBuffer table = bytes(file, header.getLong(32), count * SEGMENT_BYTES);
    List<Segment> segments = new ArrayList<>();
    for (int at = 0; at < count * SEGMENT_BYTES; at += SEGMENT_BYTES) {
      segments.add(
          new Segment(
              table.getInt(at),
              table.getLong(at + 8),
              table.getLong(at + 16),
              table.getLong(at + 32)));
    }
    return segments;
  }

  private static Elf parse(FileChannel file, List<Segment> segments) throws IOException {
    boolean hasInterpreter = false;
    List<Entry> entries = new ArrayList<>();
    for (Segment segment : segments) {
      hasInterpreter |= segment.type == PT_INTERP;
      if (segment.type == PT_DYNAMIC && entries.isEmpty()) {
        int size = (int) Math.max(0, Math.min(segment.size, MAX_DYNAMIC_BYTES));
        ByteBuffer table = bytes(file, segment.offset, size);
        for (int at = 0; at + 16 <= table.limit() && table.getLong(at) != 0; at += 16) {
          entries.add(new Entry(table.getLong(at), table.getLong(at + 8)));
        }
      }
    }
    List<String> needed = new ArrayList<>();
    List<String> rpath = new ArrayList<>();
    List<String> runpath = new ArrayList<>();
    List<String> mpiSymbols = List.of();
    long strings = stringTableOffset(segments, entries);
    for (Entry entry : entries) {
      if (entry.tag == DT_NEEDED) {
        needed.add(string(file, strings + entry.value));
      } else if (entry.tag == DT_STRSZ && hasInterpreter) {
        int size = (int) Math.max(0, Math.min(entry.value, MAX_STRING_TABLE_BYTES));
        mpiSymbols = namesWithMpi(bytes(file, strings, size));
      } else if (entry.tag == DT_RPATH || entry.tag == DT_RUNPATH) {
        String[] folders = string(file, strings + entry.value).split(":", -1);
        Collections.addAll(entry.tag == DT_RPATH ? rpath : runpath, folders);
      }
    }
    return new Elf(hasInterpreter, needed, rpath, runpath, mpiSymbols);
  }

  private static List<String> namesWithMpi(ByteBuffer strings) {
    return Pattern.compile("\0")
        .splitAsStream(ISO_8859_1.decode(strings))
        .filter(name -> name.contains("MPI") || name.contains("mpi"))
        .toList();
  }

  private static long stringTableOffset(List<Segment> segments, List<Entry> entries) {
    for (Entry entry : entries) {
      for (Segment segment : segments) {
        long within = entry.value - segment.address;
        if (entry.tag == DT_STRTAB
            && segment.type == PT_LOAD
            && within >= 0
            && within < segment.size) {
          return segment.offset + within;
        }
      }
    }
    return Long.MIN_VALUE;
  }

  private static String string(FileChannel file, long offset) throws IOException {
    ByteBuffer bytes = bytes(file, offset, MAX_STRING_BYTES);
    int length = 0;
    while (bytes.get(length) != 0) {
      length++;
    }
    return UTF_8.decode(bytes.limit(length)).toString();
  }

  /** Returns fewer bytes at the end of the file. */
  private static ByteBuffer bytes(FileChannel file, long offset, int count) throws IOException {
    if (offset < 0) {
      throw new IOException("an offset outside the file");
    }
    ByteBuffer bytes = ByteBuffer.allocate(count).order(ByteOrder.LITTLE_ENDIAN);
    int read = 1;
    while (bytes.hasRemaining() && read > 0) {
      read = file.read(bytes, offset + bytes.position());
    }
    return bytes.flip();
  }
}
