package io.gridspan.agents.site;

import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.agent.Stored;
import io.gridspan.core.job.OutputKind;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.EnumMap;
import java.util.Map;

/** Sends a part's spooled output. The portal's count decides where each stream goes on. */
final class Outputs {
  private final AgentApi api;
  private final PartFolder folder;
  private final Map<OutputKind, Long> stored = new EnumMap<>(OutputKind.class);

  Outputs(AgentApi api, PartFolder folder) {
    this.api = api;
    this.folder = folder;
  }

  /** Sends at most one piece of each stream, and returns the length of the longest. */
  int sendSome() throws IOException {
    int longest = 0;
    for (OutputKind kind : OutputKind.values()) {
      longest = Math.max(longest, send(kind));
    }
    return longest;
  }

  /** A new agent starts at 0; the answer to its first piece takes it to where the last one was. */
  private int send(OutputKind kind) throws IOException {
    File file = folder.output(kind).toFile();
    long offset = stored.getOrDefault(kind, 0L);
    byte[] piece =
        new byte[(int) Math.max(0, Math.min(file.length() - offset, Stored.MAX_PIECE_BYTES))];
    if (piece.length == 0) {
      return 0;
    }
    try (RandomAccessFile in = new RandomAccessFile(file, "r")) {
      in.seek(offset);
      in.readFully(piece);
    }
    long has = api.output(folder.id(), kind, offset, piece);
    // A portal that takes nothing of a piece at the right place wants no more.
    stored.put(kind, has == offset ? Long.MAX_VALUE : has);

    return piece.length;
  }
}
