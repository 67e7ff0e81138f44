package io.gridspan.core.trace.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.files.TraceFinder;
import io.gridspan.core.trace.testing.GeneratedTrace;
import io.gridspan.core.trace.testing.GeneratedTrace.Quirk;
import io.gridspan.core.trace.text.Desk;
import io.gridspan.core.trace.text.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** The inputs that the fuzzer starts from. */
public final class Seeds {
  private static final int GENERATED = 6;

  private Seeds() {}

  /** Takes a format, the folder to fill, a scratch folder, and any traces to add. */
  public static void main(String[] arguments) throws IOException {
    Format format = Format.named(arguments[0]);
    Desk desk = new Desk(Path.of(arguments[2]));
    List<byte[]> seeds = new ArrayList<>(of(format, desk));
    for (int i = 3; i < arguments.length; i++) {
      Path trace = Path.of(arguments[i]);
      if (desk.summary(trace).format() == format) {
        seeds.add(bundle(trace));
      }
    }
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(arguments[1], "seed-" + i), seeds.get(i));
    }
  }

  static List<byte[]> of(Format format, Desk desk) throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    for (int seed = 0; seed < GENERATED; seed++) {
      Trace trace = GeneratedTrace.of(seed, 4 + 6 * seed, EnumSet.allOf(Quirk.class));
      if (format == trace.format()) {
        // A generated trace cannot be cut, which is how a format is converted to itself.
        trace = desk.open(desk.convert(trace, Format.PAJE));
      }
      try (Trace source = trace) {
        seeds.add(bundle(desk.convert(source, format)));
      }
    }
    if (format != Format.OTF2) {
      seeds.add((format == Format.CHROME ? Samples.chrome() : Samples.paje()).getBytes(UTF_8));
    }
    return seeds;
  }

  private static byte[] bundle(Path trace) throws IOException {
    return Bundle.of(Files.isDirectory(trace) ? TraceFinder.find(trace).get(0) : trace);
  }
}
