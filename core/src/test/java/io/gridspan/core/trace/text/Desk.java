package io.gridspan.core.trace.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.files.Traces;
import io.gridspan.core.trace.index.Summary;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder in which a test writes, reads, cuts and converts traces. Messages call each "t". */
public final class Desk {
  private final Path folder;
  private int files;

  public Desk(Path folder) {
    this.folder = folder;
  }

  public static BigDecimal seconds(long ticks, long ticksPerSecond) {
    return BigDecimal.valueOf(ticks)
        .divide(BigDecimal.valueOf(ticksPerSecond), new MathContext(20));
  }

  public Path fresh() {
    return folder.resolve("file" + files++);
  }

  public Path write(String text) throws IOException {
    return write(text.getBytes(UTF_8));
  }

  public Path write(byte[] bytes) throws IOException {
    return Files.write(fresh(), bytes);
  }

  public Trace open(Path file) throws IOException {
    return Traces.open(file, "t", folder, Progress.IGNORED);
  }

  public Contents read(Path file) throws IOException {
    try (Trace trace = open(file)) {
      return Contents.of(trace);
    }
  }

  public Contents read(String text) throws IOException {
    return read(write(text));
  }

  public Summary summary(Path file) throws IOException {
    try (Trace trace = open(file)) {
      return Summary.of(trace);
    }
  }

  public Path convert(Trace trace, Format format) throws IOException {
    Path out = fresh();
    Traces.convert(trace, format, out);
    return out;
  }

  public Path cut(Path file, Selection selection) throws IOException {
    Path out = fresh();
    try (Trace trace = open(file)) {
      trace.cut(selection, out);
    }
    return out;
  }
}
