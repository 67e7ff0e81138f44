package io.gridspan.core.trace.chrome;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.TraceFile;
import io.gridspan.core.trace.spill.Records;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.NewFile;
import io.gridspan.core.trace.text.Warnings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A trace in Chrome's JSON format, whose events may be in any order. */
public final class ChromeTrace implements Trace {
  private final TraceFile file;
  private final Path scratch;
  private final Spill spill;
  private final Index index;
  private final Document document;
  private final Records entries;
  private final List<Threads.Listed> threads;
  private final Definitions definitions;

  private ChromeTrace(TraceFile file, Path scratch, Spill spill) throws IOException {
    this.file = file;
    this.scratch = scratch;
    this.spill = spill;
    Warnings warnings = new Warnings("byte");
    index = new Index(spill, warnings);
    document = Document.read(file, index, warnings);
    index.pairHalves(file.name());
    index.clock.settle(warnings);
    entries = index.entries.sorted();
    try {
      threads = index.threads.list(document.properties.getOrDefault("host_name", ""));
    } catch (Flaw flaw) {
      throw new BadTrace(file.name(), flaw.problem());
    }
    warnings.putInto(document.properties);
    definitions =
        new Definitions(
            index.clock.ticksPerSecond(),
            threads.stream().map(Threads.Listed::timeline).toList(),
            IntStream.range(0, index.regions.size())
                .mapToObj(region -> Region.named(index.regions.name(region)))
                .toList(),
            Collections.unmodifiableMap(document.properties));
  }

  /** Reads the whole file. What does not fit in memory goes to the folder, which must exist. */
  public static ChromeTrace open(TraceFile file, Path scratch) throws IOException {
    Spill spill = new Spill(scratch);
    try {
      return new ChromeTrace(file, scratch, spill);
    } catch (IOException | RuntimeException failure) {
      spill.close();
      throw failure;
    }
  }

  /** Whether a text starts like JSON. If it is no trace, {@link #open} says so. */
  public static boolean recognises(byte[] head) {
    int first = skipSpace(head, 0);
    if (first == head.length || (head[first] != '[' && head[first] != '{')) {
      return false;
    }
    int second = skipSpace(head, first + 1);
    String expected = head[first] == '{' ? "\"'}" : "{[]\"-0123456789";
    return second == head.length || expected.indexOf(head[second]) >= 0;
  }

  /** Whether a text's start has what other JSON lacks. */
  public static boolean isSurelyOne(byte[] head) {
    return Signs.areIn(head);
  }

  private static int skipSpace(byte[] head, int from) {
    int at = from;
    while (at < head.length && Json.isSpace(head[at])) {
      at++;
    }
    return at;
  }

  @Override
  public Format format() {
    return Format.CHROME;
  }

  @Override
  public Definitions definitions() {
    return definitions;
  }

  @Override
  public Events events(int timeline) throws IOException {
    return new ThreadEvents(
        file.name(), entries.group(threads.get(timeline).thread()), index.clock);
  }

  @Override
  public void cut(Selection selection, Path out) throws IOException {
    BitSet selected = new BitSet();
    threads.stream()
        .filter(listed -> selection.includes(listed.timeline()))
        .forEach(listed -> selected.set(listed.thread()));
    try (Spill work = new Spill(scratch)) {
      Cut cut = new Cut(file, index, index.clock.window(selection), work);
      cut.select(selected);
      NewFile.write(out, stream -> cut.write(document, stream));
    }
  }

  @Override
  public void close() throws IOException {
    spill.close();
  }
}
