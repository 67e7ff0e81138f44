package io.gridspan.agents.site;

import io.gridspan.agents.host.Clip;
import io.gridspan.agents.spool.PartFolder;
import io.gridspan.core.trace.files.Traces;
import io.gridspan.gateway.archive.TraceFolder;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * What the first site of a job has recorded, as one file.
 *
 * @param libraries the MPIs that the ranks ran with, separated by commas
 */
record RecordedTrace(Path zip, String libraries) {
  private static final int MAX_LIBRARIES_CHARS = 500;

  /** To be called when the part's processes are gone. Empty if nothing was recorded. */
  static Optional<RecordedTrace> pack(PartFolder part) throws IOException {
    Path folder = part.trace();
    Path anchor = folder.resolve(TraceFolder.ANCHOR);
    if (TraceFolder.hasRecords(folder) && !Files.exists(anchor)) {
      // The supervisor was killed. The trace will say that it is partial.
      TraceFolder.recover(folder, message -> {});
    }
    if (!Files.exists(anchor)) {
      return Optional.empty();
    }
    TraceFolder.discardRecords(folder);
    Path zip = folder.resolveSibling("trace.zip");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(zip))) {
      Traces.pack(folder, out);
    }
    String libraries = String.join(", ", TraceFolder.libraries(folder));
    return Optional.of(new RecordedTrace(zip, Clip.start(libraries, MAX_LIBRARIES_CHARS)));
  }
}
