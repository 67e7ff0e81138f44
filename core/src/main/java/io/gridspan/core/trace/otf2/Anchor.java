package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The file that stands for an archive.
 *
 * @param version of the OTF2 library: major, minor and patch in a byte each
 * @param definitions how many global definitions there are, locations included
 */
record Anchor(
    int version,
    int eventChunkBytes,
    int definitionChunkBytes,
    long locations,
    long definitions,
    About about) {

  /** What an archive says of itself in words. */
  record About(
      String machine, String creator, String description, Map<String, String> properties) {}

  private static final String MAGIC = "OTF2";
  private static final int ANCHOR_FORMAT = 3;
  private static final int TRACE_FORMAT = 2;
  private static final int PLAIN_FILES = 1;
  private static final int SION = 2;
  private static final int UNCOMPRESSED = 1;
  private static final int MAX_BYTES = Layout.MIN_CHUNK_BYTES;
  private static final int[] END = {Layout.END_OF_FILE, Layout.END_OF_BUFFER, Layout.END_OF_CHUNK};

  static boolean begins(byte[] head) {
    for (boolean bigEndian : new boolean[] {false, true}) {
      Encoder start = new Encoder(bigEndian).header().string(MAGIC);
      int size = start.size();
      if (head.length >= size && Arrays.equals(head, 0, size, start.array(), 0, size)) {
        return true;
      }
    }
    return false;
  }

  static Anchor read(Path path, String shown) throws IOException {
    byte[] bytes;
    try (InputStream file = Files.newInputStream(path)) {
      bytes = file.readNBytes(MAX_BYTES + 1);
    }
    if (bytes.length > MAX_BYTES) {
      throw BadTrace.atByte(shown, MAX_BYTES, "this is too long for an OTF2 anchor file");
    }
    Decoder in = new Decoder(shown, "the file is cut short").over(bytes, 0, 0, bytes.length);
    in.header();
    if (!in.string().equals(MAGIC)) {
      throw BadTrace.atByte(shown, 2, "this is no OTF2 anchor file");
    }
    int format = in.u8();
    int traceFormat = in.u8();
    if (format == 0 || traceFormat > TRACE_FORMAT) {
      throw in.bad(
          "anchor format %d with trace format %d is unknown".formatted(format, traceFormat));
    }
    int version = in.u8() << 16 | in.u8() << 8 | in.u8();
    int eventChunk = chunkBytes(in);
    int definitionChunk = chunkBytes(in);
    checkStorage(in);
    Anchor anchor =
        new Anchor(
            version, eventChunk, definitionChunk, in.fixed(8), in.fixed(8), about(in, format));
    if (format >= ANCHOR_FORMAT) {
      in.fixed(8); // The numbers of snapshots and thumbnails.
    }
    for (int i = 0; format == ANCHOR_FORMAT && i < END.length; i++) {
      if (in.u8() != END[i]) {
        throw in.bad("the anchor file lacks its end mark");
      }
    }
    return anchor;
  }

  private static int chunkBytes(Decoder in) throws BadTrace {
    long bytes = in.fixed(8);
    if (bytes < Layout.MIN_CHUNK_BYTES || bytes > Layout.MAX_CHUNK_BYTES) {
      throw in.bad("chunks have 256 KiB to 16 MiB, not " + Long.toUnsignedString(bytes) + " bytes");
    }
    return (int) bytes;
  }

  private static void checkStorage(Decoder in) throws BadTrace {
    int substrate = in.u8();
    if (substrate != PLAIN_FILES) {
      throw in.bad(
          substrate == SION
              ? "SIONlib archives are not supported; record with SCOREP_TRACING_USE_SION=false"
              : "the file substrate " + substrate + " is not supported, only plain files are");
    }
    int compression = in.u8();
    if (compression != UNCOMPRESSED) {
      throw in.bad("OTF2's own compression (kind " + compression + ") is not supported");
    }
  }

  private static About about(Decoder in, int format) throws BadTrace {
    About about = new About(in.string(), in.string(), in.string(), new LinkedHashMap<>());
    if (format > 1) {
      for (int left = in.count(in.fixed(4), "properties"); left > 0; left--) {
        about.properties().put(in.string(), in.string());
      }
      in.fixed(8); // The trace's id.
    }
    return about;
  }

  String versionText() {
    return (version >> 16) + "." + (version >> 8 & 0xFF) + "." + (version & 0xFF);
  }

  /** The id should differ between archives. There are no snapshots or thumbnails. */
  void write(Path path, long id, boolean bigEndian) throws IOException {
    Encoder out = new Encoder(bigEndian).header().string(MAGIC).u8(ANCHOR_FORMAT).u8(TRACE_FORMAT);
    out.u8(version >> 16).u8(version >> 8).u8(version);
    out.fixed(eventChunkBytes, 8).fixed(definitionChunkBytes, 8).u8(PLAIN_FILES).u8(UNCOMPRESSED);
    out.fixed(locations, 8).fixed(definitions, 8);
    out.string(about.machine()).string(about.creator()).string(about.description());
    out.fixed(about.properties().size(), 4);
    about.properties().forEach((name, value) -> out.string(name).string(value));
    out.fixed(id, 8).fixed(0, 4).fixed(0, 4);
    Arrays.stream(END).forEach(out::u8);
    Files.write(path, Arrays.copyOf(out.array(), out.size()), StandardOpenOption.CREATE_NEW);
  }
}
