package io.gridspan.core.predict;

import io.gridspan.core.job.Placement;
import io.gridspan.core.job.Sites;
import io.gridspan.core.probe.Fit;
import io.gridspan.core.probe.ProbeResult;
import io.gridspan.core.probe.ProbedPath;
import io.gridspan.core.probe.ProbedSite;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.otf2.Collective;
import io.gridspan.core.trace.otf2.EventWriter;
import io.gridspan.core.trace.otf2.Otf2Trace;
import io.gridspan.core.trace.otf2.Otf2Writer;
import io.gridspan.core.trace.otf2.Paradigm;
import io.gridspan.core.trace.otf2.RegionRole;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Writes an OTF2 trace call by call, in microseconds, and predicts from it. */
final class Recording {
  /** 20 ms one way and 1 MB/s, so a byte takes a microsecond. */
  static final Fit SLOW = new Fit(0.020, 1e-6, 0, 0, 1e6);

  interface Body {
    void write(EventWriter out) throws IOException;
  }

  final Otf2Writer archive;
  final int world;
  private final Path folder;
  private final List<EventWriter> ranks = new ArrayList<>();
  private final List<Integer> processes = new ArrayList<>();
  private final Map<String, Integer> regions = new HashMap<>();
  private @Nullable Path anchor;

  Recording(Path parent, int size) throws IOException {
    this(parent, "gridspan", "x".repeat(size));
  }

  /** Each letter is the site of a rank. */
  Recording(Path parent, String creator, String sites) throws IOException {
    folder = Files.createTempDirectory(parent, "trace");
    archive = Otf2Writer.create(folder.resolve("otf2"), 1_000_000, creator);
    for (int rank = 0; rank < sites.length(); rank++) {
      processes.add(
          archive.process("P" + rank, archive.host(sites.substring(rank, rank + 1), "h")));
      ranks.add(archive.location(rank, "main", processes.get(rank)));
      call(rank, "MPI_Init", 0, 0, out -> {});
    }
    archive.ranks(LongStream.range(0, sites.length()).toArray());
    world = communicator(IntStream.range(0, sites.length()).toArray());
  }

  static ProbeResult probe(Sites sites, Fit link) {
    List<ProbedPath> paths = new ArrayList<>();
    for (int one = 0; one < sites.count(); one++) {
      for (int other = 0; other < one; other++) {
        paths.add(new ProbedPath(sites.name(other), sites.name(one), link, List.of()));
      }
    }
    return ProbeResult.of(
        sites.list().stream().map(site -> new ProbedSite(site.name(), 1, "", "", null)).toList(),
        paths);
  }

  int communicator(int... members) {
    return archive.communicator("some", members, Otf2Writer.NONE);
  }

  int region(String name) {
    return regions.computeIfAbsent(
        name, unused -> archive.region(name, Paradigm.MPI, RegionRole.FUNCTION));
  }

  EventWriter rank(int rank) {
    return ranks.get(rank);
  }

  /** Returns a number that stands for the thread where a rank is asked for. */
  int thread(int rank) throws IOException {
    ranks.add(archive.location(ranks.size(), "thread", processes.get(rank)));
    return ranks.size() - 1;
  }

  void call(int rank, String name, long from, long to, Body body) throws IOException {
    rank(rank).enter(from, region(name));
    body.write(rank(rank));
    rank(rank).leave(to, region(name));
  }

  void send(int rank, long time, int to, long bytes) throws IOException {
    call(rank, "MPI_Send", time, time, out -> out.send(time, to, world, 0, bytes));
  }

  void receive(int rank, long from, long until, int source, long bytes) throws IOException {
    call(rank, "MPI_Recv", from, until, out -> out.recv(until, source, world, 0, bytes));
  }

  void collective(int rank, long time, Collective kind, int root, long sent, long received)
      throws IOException {
    call(
        rank,
        "MPI_" + kind,
        time,
        time,
        out -> out.collectiveEnd(time, kind, world, root, sent, received));
  }

  /** Each rank works until its time. */
  void finalizeAt(long... times) throws IOException {
    for (int rank = 0; rank < times.length; rank++) {
      call(rank, "MPI_Finalize", times[rank], times[rank] + 777, out -> {});
    }
  }

  Prediction predict(String... sites) throws IOException {
    return predict(Placement.inOrder(Sites.parse(sites)), SLOW, 1_000_000);
  }

  Prediction predict(Placement placement, Fit link, int maxOperations) throws IOException {
    anchor = anchor == null ? archive.finish() : anchor;
    try (Trace trace = Otf2Trace.open(anchor, "")) {
      return new Predictor(probe(placement.sites(), link), placement)
          .predict(trace, "run", folder, maxOperations);
    }
  }
}
