package io.gridspan.core.trace.files;

import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.TraceFile;
import io.gridspan.core.trace.chrome.ChromeExport;
import io.gridspan.core.trace.chrome.ChromeTrace;
import io.gridspan.core.trace.otf2.Otf2Export;
import io.gridspan.core.trace.otf2.Otf2Trace;
import io.gridspan.core.trace.paje.PajeExport;
import io.gridspan.core.trace.paje.PajeTrace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** The one place that knows every format's reader and writer. */
final class Formats {
  private Formats() {}

  /** The format whose reader can best say what is wrong with a file that starts like this. */
  static Optional<Format> of(byte[] head) {
    if (Otf2Trace.isAnchor(head)) {
      return Optional.of(Format.OTF2);
    }
    if (ChromeTrace.recognises(head)) {
      return Optional.of(Format.CHROME);
    }
    return PajeTrace.recognises(head) ? Optional.of(Format.PAJE) : Optional.empty();
  }

  /** For a file that nobody has called a trace, which may be any JSON or script. */
  static boolean isSurelyTrace(byte[] head) {
    return of(head)
        .map(
            format ->
                switch (format) {
                  case OTF2 -> true;
                  case CHROME -> ChromeTrace.isSurelyOne(head);
                  case PAJE -> PajeTrace.isSurelyOne(head);
                })
        .orElse(false);
  }

  static Trace open(Format format, Path path, TraceFile file, Path scratch) throws IOException {
    return switch (format) {
      case OTF2 -> Otf2Trace.open(path, shownFolder(path, file.name()));
      case CHROME -> ChromeTrace.open(file, scratch);
      case PAJE -> PajeTrace.open(file, scratch);
    };
  }

  static void export(Trace trace, Format format, Path out) throws IOException {
    switch (format) {
      case OTF2 -> Otf2Export.write(trace, out);
      case CHROME -> ChromeExport.write(trace, out);
      case PAJE -> PajeExport.write(trace, out);
    }
  }

  /** What comes before the anchor's own name in the name that its owner knows it by. */
  private static String shownFolder(Path anchor, String shown) {
    String own = String.valueOf(anchor.getFileName());
    return shown.endsWith(own) ? shown.substring(0, shown.length() - own.length()) : shown + ": ";
  }
}
