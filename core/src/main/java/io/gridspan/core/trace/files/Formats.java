package io.gridspan.core.trace.files;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.TraceFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The one place that knows every format's reader and writer. */
@SuppressWarnings("DoNotCallSuggester")
final class Formats {
  private Formats() {}

  static Optional<Format> of(byte[] head) {
    return Optional.empty();
  }

  static boolean isSurelyTrace(byte[] head) {
    return of(head).isPresent();
  }

  static Trace open(Format format, Path path, TraceFile file, Path scratch) throws IOException {
    throw new BadTrace(file.name(), format.title() + " has no reader");
  }

  static void export(Trace trace, Format format, Path out) throws IOException {
    throw new IOException(format.title() + " has no writer");
  }
}
