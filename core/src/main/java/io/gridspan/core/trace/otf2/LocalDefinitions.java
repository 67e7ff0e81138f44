package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import java.io.IOException;
import java.nio.file.Files;

/** How one location's ids and times become the archive's. */
final class LocalDefinitions {
  private static final int REGION_MAPPING = 3;
  private static final int COMM_MAPPING = 6;
  private static final int CONTEXT_MAPPING = 10;
  private static final int SPARSE = 1;
  private static final int MAX_ENTRIES = 2_000_000;

  final IdTable regions = new IdTable();
  final IdTable comms = new IdTable();
  final IdTable contexts = new IdTable();
  final ClockOffsets offsets = new ClockOffsets();
  private long entries;

  private LocalDefinitions() {}

  static boolean exist(ArchiveFiles files, long location) {
    return Files.exists(files.path(files.definitions(location)));
  }

  /** Without a file, ids and times stay as they are. */
  static LocalDefinitions read(ArchiveFiles files, Anchor anchor, long location)
      throws IOException {
    LocalDefinitions local = new LocalDefinitions();
    if (exist(files, location)) {
      ChunkReader in = ChunkReader.ofDefinitions(files, files.definitions(location), anchor);
      while (in.next()) {
        if (in.type() == DefinitionType.MAPPING) {
          local.readMapping(in.fields());
        } else if (in.type() == DefinitionType.CLOCK_OFFSET) {
          local.readOffset(in.fields());
        }
      }
    }
    return local;
  }

  boolean changeAnything() {
    return !regions.isEmpty() || !comms.isEmpty() || !contexts.isEmpty() || offsets.size() > 1;
  }

  private void readMapping(Decoder in) throws BadTrace {
    IdTable table =
        switch (in.u8()) {
          case REGION_MAPPING -> regions;
          case COMM_MAPPING -> comms;
          case CONTEXT_MAPPING -> contexts;
          default -> null;
        };
    if (table != null) {
      int size = in.count(in.u64(), "mapped ids");
      spend(in, size);
      boolean isSparse = in.u8() == SPARSE;
      for (int i = 0; i < size; i++) {
        table.put(isSparse ? (int) in.u64() : i, (int) in.u64());
      }
    }
  }

  private void readOffset(Decoder in) throws BadTrace {
    spend(in, 1);
    if (!offsets.add(in.fixed(8), in.u64())) {
      throw in.bad("the times of the clock offsets do not rise");
    }
  }

  private void spend(Decoder in, int more) throws BadTrace {
    entries += more;
    if (entries > MAX_ENTRIES) {
      throw in.bad("a location may have " + MAX_ENTRIES + " mapped ids and clock offsets");
    }
  }
}
