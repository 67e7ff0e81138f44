package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.spill.Records;
import io.gridspan.core.trace.spill.Spill;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/**
 * Writes a part of an archive. Records are copied as they are, so the part also keeps those that
 * gridspan does not know. A location that is not selected stays defined, without events.
 */
final class ArchiveCut {
  private final Archive archive;
  private final Anchor anchor;
  private final Selection selection;
  private final Path folder;
  private final ArchiveFiles target;
  private final long[] events;
  private long first = Long.MAX_VALUE;
  private long last;

  ArchiveCut(Archive archive, Selection selection, Path folder) throws IOException {
    this.archive = archive;
    this.anchor = archive.anchor;
    this.selection = selection;
    this.folder = folder;
    target = ArchiveFiles.create(folder);
    events = new long[archive.timelines.list().size()];
  }

  void write() throws IOException {
    if (selection.equals(Selection.EVERYTHING)) {
      for (int timeline = 0; timeline < events.length; timeline++) {
        writeLocation(timeline, this::copyAll);
      }
    } else {
      writeSelected();
    }
    first = Math.min(first, last);
    boolean bigEndian = writeDefinitions();
    long id = Arrays.stream(events).sum() << 32 | Integer.toUnsignedLong(Objects.hash(first, last));
    anchor.write(target.anchor(), id, bigEndian);
  }

  private interface Copying {
    void copy(LocationEvents from, CutOutput to) throws IOException;
  }

  private void copyAll(LocationEvents from, CutOutput to) throws IOException {
    while (from.next()) {
      to.copy(from, Long.MAX_VALUE);
    }
  }

  private void writeSelected() throws IOException {
    long from = selection.firstTick(archive.definitions.ticksPerSecond());
    long to = selection.lastTick(archive.definitions.ticksPerSecond());
    try (Spill spill = new Spill(folder)) {
      MessagePlan plan = new MessagePlan(archive, selection, new Window(from, to, false), spill);
      Records exceptions = plan.exceptions();
      long end = plan.lastTick();
      Window window = new Window(from, Math.min(to, end), from == 0 && to >= end);
      for (int timeline = 0; timeline < events.length; timeline++) {
        int own = timeline;
        if (from <= end && selection.includes(archive.timelines.list().get(own))) {
          writeLocation(
              own, (in, out) -> new LocationCut(in, window, exceptions.group(own), out).write());
        } else {
          writeLocation(own, (in, out) -> {});
        }
      }
    }
  }

  private void writeLocation(int timeline, Copying copying) throws IOException {
    long location = archive.timelines.location(timeline).id();
    ChunkReader source = archive.records(timeline);
    boolean bigEndian = source != null && source.isBigEndian();
    ChunkWriter file =
        new ChunkWriter(target.path(target.events(location)), anchor.eventChunkBytes(), bigEndian);
    CutOutput out = new CutOutput(file, bigEndian, Math.max(0, archive.origin));
    copying.copy(new LocationEvents(archive, timeline), out);
    file.finish();
    events[timeline] = file.events();
    first = Math.min(first, out.firstWritten());
    last = Math.max(last, out.lastWritten());
    writeLocalDefinitions(location);
  }

  private void writeLocalDefinitions(long location) throws IOException {
    if (!LocalDefinitions.exist(archive.files, location)) {
      definitionFile(target.definitions(location), false).finish();
      return;
    }
    ChunkReader in =
        ChunkReader.ofDefinitions(archive.files, archive.files.definitions(location), anchor);
    ChunkWriter out = definitionFile(target.definitions(location), in.isBigEndian());
    while (in.next()) {
      if (in.type() != DefinitionType.CLOCK_OFFSET) {
        in.copyDefinitionTo(out);
      }
    }
    out.finish();
  }

  /** Says whether they are big-endian. */
  private boolean writeDefinitions() throws IOException {
    ChunkReader in = ChunkReader.ofDefinitions(archive.files, archive.files.definitions(), anchor);
    ChunkWriter out = definitionFile(target.definitions(), in.isBigEndian());
    while (in.next()) {
      switch (in.type()) {
        case DefinitionType.CLOCK -> out.definition(in.type(), clock(in.fields(), out.fields()));
        case DefinitionType.LOCATION ->
            out.definition(in.type(), location(in.fields(), out.fields()));
        default -> in.copyDefinitionTo(out);
      }
    }
    out.finish();
    return in.isBigEndian();
  }

  private Encoder clock(Decoder in, Encoder out) throws IOException {
    long ticksPerSecond = in.u64();
    long start = in.u64();
    in.u64(); // The length.
    out.u64(ticksPerSecond).u64(first).u64(last - first);
    if (in.remaining() > 0) {
      long date = in.u64();
      long later = Math.round(1e9 * (double) (first - start) / (double) ticksPerSecond);
      out.u64(date == Layout.UNDEFINED || date == 0 ? date : date + later);
    }
    return in.restTo(out);
  }

  private Encoder location(Decoder in, Encoder out) throws IOException {
    long id = in.u64();
    out.u64(id).u32((int) in.u32()).u8(in.u8()).u64(events[archive.timelines.of(id)]);
    in.u64(); // The former number of events.
    return in.restTo(out);
  }

  private ChunkWriter definitionFile(String name, boolean bigEndian) throws IOException {
    return new ChunkWriter(target.path(name), anchor.definitionChunkBytes(), bigEndian);
  }
}
