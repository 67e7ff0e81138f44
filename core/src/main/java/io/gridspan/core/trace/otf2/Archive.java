package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.otf2.GlobalDefinitions.Location;
import io.gridspan.core.trace.otf2.GlobalDefinitions.RegionRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An archive with its definitions resolved: all that reading any location's events takes. */
final class Archive {
  /** All locations' buffers together, as an export reads them side by side. */
  private static final int BUFFER_BYTES = 32 << 20;

  final ArchiveFiles files;
  final Anchor anchor;
  final Timelines timelines;
  final Peers peers;
  final Definitions definitions;
  final IdTable regionOfContext;

  /** From a region's id to its place in the definitions. */
  final IdTable regions = new IdTable();

  /** The corrected time of the first event. */
  final long origin;

  /** Whether gridspan recorded it, so that one call may stand for many polls. */
  final boolean joinsPolls;

  Archive(ArchiveFiles files) throws IOException {
    this.files = files;
    anchor = Anchor.read(files.anchor(), files.shownAnchor());
    GlobalDefinitions all = GlobalDefinitions.read(files, anchor);
    timelines = new Timelines(all);
    peers = new Peers(all, timelines);
    regionOfContext = all.regionOfContext;
    definitions =
        new Definitions(all.ticksPerSecond, timelines.list(), mergeRegions(all), properties(all));
    joinsPolls = anchor.about().creator().startsWith("gridspan");
    origin = findOrigin();
  }

  LocalDefinitions localDefinitions(int timeline) throws IOException {
    return LocalDefinitions.read(files, anchor, timelines.location(timeline).id());
  }

  /** Null for a location that has no events and therefore no file. */
  @Nullable ChunkReader records(int timeline) throws IOException {
    int share = BUFFER_BYTES / timelines.list().size();
    return records(timelines.location(timeline), Math.max(256, Math.min(64 << 10, share)));
  }

  private @Nullable ChunkReader records(Location location, int bufferBytes) throws IOException {
    if (location.events() == 0 && !Files.exists(files.path(files.events(location.id())))) {
      return null;
    }
    return ChunkReader.ofEvents(files, location.id(), anchor, bufferBytes);
  }

  static long correctedTime(ChunkReader record, ClockOffsets offsets) throws BadTrace {
    try {
      return offsets.correct(record.time());
    } catch (ArithmeticException e) {
      throw record.bad("the clock offsets put this event beyond 2^63 ticks");
    }
  }

  private List<Region> mergeRegions(GlobalDefinitions all) throws BadTrace {
    Map<String, Integer> places = new HashMap<>();
    List<Region> merged = new ArrayList<>();
    for (Map.Entry<Integer, RegionRecord> region : all.regions.entrySet()) {
      String name = all.regionName(region.getKey(), region.getValue());
      int place = places.computeIfAbsent(name, unused -> places.size());
      if (place == merged.size()) {
        merged.add(Region.named(name));
      }
      if (region.getValue().paradigm() == Paradigm.MPI.code) {
        merged.set(place, new Region(name, true));
      }
      regions.put(region.getKey(), place);
    }
    return List.copyOf(merged);
  }

  private Map<String, String> properties(GlobalDefinitions all) {
    Anchor.About about = anchor.about();
    Map<String, String> properties = new LinkedHashMap<>(about.properties());
    properties.put("creator", about.creator());
    properties.put("machine", about.machine());
    properties.put("description", about.description());
    properties.put("version", anchor.versionText());
    if (all.epochNanos > 0) {
      properties.put("date", Instant.ofEpochSecond(0, all.epochNanos).toString());
    }
    String shortfall = about.properties().get(Otf2Writer.PARTIAL);
    properties.put("warning", shortfall == null ? "" : "The recording is partial: " + shortfall);
    properties.values().removeIf(String::isEmpty);
    return properties;
  }

  /** Also makes sure that no location has lost its file of events, or one that it needs. */
  private long findOrigin() throws IOException {
    long first = Long.MAX_VALUE;
    boolean needsLocalFiles = anchor.about().creator().startsWith("Score-P");
    Location without = null;
    for (int timeline = 0; timeline < timelines.list().size(); timeline++) {
      Location location = timelines.location(timeline);
      LocalDefinitions local = localDefinitions(timeline);
      needsLocalFiles |= local.changeAnything();
      ChunkReader records = records(location, 256);
      if (records != null && records.next()) {
        first = Math.min(first, correctedTime(records, local.offsets));
        if (without == null && !LocalDefinitions.exist(files, location.id())) {
          without = location;
        }
      }
    }
    if (needsLocalFiles && without != null) {
      throw new BadTrace(
          files.shown(files.definitions(without.id())),
          "this file is missing; without it the location's regions and times would be wrong");
    }
    return first == Long.MAX_VALUE ? 0 : first;
  }
}
