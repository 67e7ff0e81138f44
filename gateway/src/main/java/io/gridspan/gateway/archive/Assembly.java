package io.gridspan.gateway.archive;

import io.gridspan.core.Version;
import io.gridspan.core.trace.otf2.Otf2Writer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Makes an archive in three readings of the records: a survey, one for causality, and the last. */
final class Assembly {
  /** A property like "a: Open MPI 4.1.4; b: MPICH 4.0.2". */
  static final String MPI = "GRIDSPAN::MPI";

  private static final long NANOSECONDS = 1_000_000_000;

  /**
   * What came of it.
   *
   * @param shortfalls why the trace is partial; empty if it is whole
   */
  record Result(boolean hasRecords, List<String> shortfalls) {}

  private Assembly() {}

  /** The folder exists, and is empty. */
  static Result write(Recorded recorded, Path folder) throws IOException {
    List<String> shortfalls = Survey.run(recorded);
    // One event is the entry of MPI_Init, in a job whose sites never met.
    if (recorded.streams.stream().allMatch(stream -> stream.events <= 1)) {
      return new Result(false, shortfalls);
    }
    Otf2Writer archive = Otf2Writer.create(folder, NANOSECONDS, "gridspan " + Version.current());
    archive.ranks(LongStream.range(0, recorded.streams.size()).toArray());
    recorded.communicators.define(archive);
    try (Corrections corrections =
        new Corrections(folder.resolve("corrections"), recorded.streams.size())) {
      restoreCausality(recorded, corrections, archive);
      writeRanks(recorded, corrections, archive);
    }
    describe(recorded, shortfalls, archive);
    archive.finish();
    return new Result(true, shortfalls);
  }

  private static void restoreCausality(
      Recorded recorded, Corrections corrections, Otf2Writer archive) throws IOException {
    Causality causality = new Causality(corrections);
    archive.property("GRIDSPAN::ALL_PAIRED", Boolean.toString(causality.restore(recorded)));
    archive.property("GRIDSPAN::MOVED_RECEIVES", Long.toString(causality.moved()));
    archive.property("GRIDSPAN::LONGEST_MOVE_NS", Long.toString(causality.longestMoveNs()));
  }

  private static void writeRanks(Recorded recorded, Corrections corrections, Otf2Writer archive)
      throws IOException {
    int calls = archive.countAttribute("calls", "How many polls in a row this call stands for");
    RankWriter.Target target = new RankWriter.Target(archive, new Regions(archive), calls);
    List<RankStream> byRank = new ArrayList<>(recorded.streams);
    byRank.sort(Comparator.comparingInt(stream -> stream.rank));
    long firstNs = Long.MAX_VALUE;
    for (RankStream stream : byRank) {
      int host = archive.host(recorded.endpoints.range(stream.site).site(), stream.host);
      RankWriter writer =
          new RankWriter(
              target,
              archive.process("MPI Rank " + stream.rank, host),
              new TimedRecords(recorded, stream, Survey.BUFFER_BYTES),
              corrections.of(stream.number));
      firstNs = Math.min(firstNs, writer.write(!recorded.isCutShort()));
    }
    Instant start = Instant.ofEpochMilli(recorded.job.epochMillis());
    archive.date(firstNs == Long.MAX_VALUE ? start : start.plusNanos(firstNs));
  }

  private static void describe(Recorded recorded, List<String> shortfalls, Otf2Writer archive) {
    archive.property("GRIDSPAN::SITES", recorded.job.sites());
    archive.property("GRIDSPAN::COMMAND", recorded.job.command());
    Map<Integer, String> libraries = new TreeMap<>();
    for (RankStream stream : recorded.streams) {
      if (!stream.library.isEmpty()) {
        String name =
            stream.library.replaceAll("( Version:)?[\\s;\\p{Cc}]+v?(?=[0-9])|[\\s;\\p{Cc}]+", " ");
        libraries.putIfAbsent(
            stream.site,
            recorded.endpoints.range(stream.site).site()
                + ": "
                + name.substring(0, Math.min(name.length(), 200)));
      }
    }
    if (!libraries.isEmpty()) {
      archive.property(MPI, String.join("; ", libraries.values()));
    }
    if (!shortfalls.isEmpty()) {
      archive.property("GRIDSPAN::PARTIAL", String.join("; ", shortfalls));
    }
  }
}
