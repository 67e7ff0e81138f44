package io.gridspan.agents.cli;

import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.files.Destination;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The options of a command that writes a trace. */
@SuppressWarnings("NullAway.Init") // Picocli fills the fields in.
final class TraceOutput {
  @Option(
      names = "--out",
      required = true,
      paramLabel = "PATH",
      description =
          "For OTF2 a folder, NAME.otf2 or NAME.zip; otherwise a file, compressed if it ends in"
              + " .gz or .zst.")
  private Path path;

  @Option(names = "--force", description = "Replace a trace that is there.")
  private boolean force;

  void write(Format format, Path scratch, Destination.Writing writing) throws IOException {
    try {
      new Destination(path, format, force).write(scratch, writing);
    } catch (FileAlreadyExistsException e) {
      String advice = force ? "" : ", or replace a trace with --force";
      throw new IOException(e.getFile() + " is in the way; choose another --out" + advice, e);
    }
  }
}
