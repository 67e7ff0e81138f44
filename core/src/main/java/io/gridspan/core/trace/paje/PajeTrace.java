package io.gridspan.core.trace.paje;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.TraceFile;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Names;
import io.gridspan.core.trace.text.NewFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A Pajé trace: its containers are timelines, its states calls, and its links messages. */
public final class PajeTrace implements Trace {
  private static final Pattern EVENT_DEF = Pattern.compile("(?i)%\\s*+EventDef\\b");
  private static final int FULL_HEAD = 64 << 10;

  private final TraceFile file;
  private final Path scratch;
  private final Spill spill;
  private final Index index;
  private final Definitions definitions;

  private PajeTrace(TraceFile file, Path scratch, Spill spill) throws IOException {
    this.file = file;
    this.scratch = scratch;
    this.spill = spill;
    index = new Index(file, spill);
    Names regions = index.model.regions;
    definitions =
        new Definitions(
            index.clock.ticksPerSecond(),
            index.timelines.list,
            IntStream.range(0, regions.size()).mapToObj(regions::name).map(Region::named).toList(),
            Collections.unmodifiableMap(index.properties));
  }

  /** Reads the whole file. What does not fit in memory goes to the folder, which must exist. */
  public static PajeTrace open(TraceFile file, Path scratch) throws IOException {
    Spill spill = new Spill(scratch);
    try {
      return new PajeTrace(file, scratch, spill);
    } catch (IOException | RuntimeException failure) {
      spill.close();
      throw failure;
    }
  }

  /**
   * Whether a text's first line after its comments is an %EventDef. SimGrid can put a whole file
   * there, so 64 KiB of nothing but comments count too.
   */
  public static boolean recognises(byte[] head) {
    return firstLine(head).isPresent()
        ? isSurelyOne(head)
        : head.length >= FULL_HEAD && head[0] == '#';
  }

  /** Whether the %EventDef is there to be seen. */
  public static boolean isSurelyOne(byte[] head) {
    return firstLine(head).filter(line -> EVENT_DEF.matcher(line).lookingAt()).isPresent();
  }

  private static Optional<String> firstLine(byte[] head) {
    return new String(head, ISO_8859_1)
        .lines()
        .map(String::strip)
        .filter(line -> !line.isEmpty() && !line.startsWith("#") && !line.equals("%"))
        .findFirst();
  }

  @Override
  public Format format() {
    return Format.PAJE;
  }

  @Override
  public Definitions definitions() {
    return definitions;
  }

  @Override
  public Events events(int timeline) {
    return new ContainerEvents(file.name(), index, timeline);
  }

  @Override
  public void cut(Selection selection, Path out) throws IOException {
    try (Spill work = new Spill(scratch)) {
      Plan plan = new Plan(index, selection, work);
      NewFile.write(out, stream -> new Cut(index, plan, stream).write(file));
    }
  }

  @Override
  public void close() throws IOException {
    spill.close();
  }
}
