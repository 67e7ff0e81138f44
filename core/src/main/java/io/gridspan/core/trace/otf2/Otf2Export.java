package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Writes the completed calls and the messages of any trace as an OTF2 archive. */
public final class Otf2Export {
  /** Each rank needs a location with files of its own, even one that the trace says nothing of. */
  private static final int MAX_ABSENT_RANKS = 20_000;

  private final Trace trace;
  private final List<Timeline> timelines;
  private final Otf2Writer archive;

  /** Timelines that send or receive. OTF2 needs a rank for each, so those without get one. */
  private final BitSet talkers = new BitSet();

  private final long[][] neverLeft;
  private final int[] rankOf;
  private int ranks;

  private Otf2Export(Trace trace, Path folder) throws IOException {
    Definitions definitions = trace.definitions();
    this.trace = trace;
    timelines = definitions.timelines();
    archive = Otf2Writer.create(folder, definitions.ticksPerSecond(), "gridspan");
    neverLeft = new long[timelines.size()][];
    rankOf = timelines.stream().mapToInt(Timeline::rank).toArray();
    ranks = definitions.ranks();
  }

  public static void write(Trace trace, Path folder) throws IOException {
    new Otf2Export(trace, folder).write();
  }

  private void write() throws IOException {
    for (int timeline = 0; timeline < timelines.size(); timeline++) {
      survey(timeline);
    }
    talkers.stream().filter(t -> rankOf[t] < 0).forEach(t -> rankOf[t] = ranks++);
    checkAbsentRanks();
    for (Region region : trace.definitions().regions()) {
      archive.region(
          region.name(), region.isMpi() ? Paradigm.MPI : Paradigm.USER, RegionRole.FUNCTION);
    }
    List<EventWriter> locations = defineLocations();
    int world =
        ranks == 0
            ? Otf2Writer.NONE
            : archive.communicator(
                "MPI_COMM_WORLD", IntStream.range(0, ranks).toArray(), Otf2Writer.NONE);
    for (int timeline = 0; timeline < timelines.size(); timeline++) {
      try (Events events = trace.events(timeline);
          EventWriter out = locations.get(timeline)) {
        copy(events, out, neverLeft[timeline], world);
      }
    }
    archive.finish();
  }

  private void checkAbsentRanks() throws BadTrace {
    long absent = ranks - Arrays.stream(rankOf).filter(rank -> rank >= 0).distinct().count();
    int allowed = Math.min(MAX_ABSENT_RANKS, Limits.TIMELINES - timelines.size());
    if (absent > allowed) {
      throw new BadTrace(
          "the trace",
          "%d of its %d ranks have no timeline, and an OTF2 export adds at most %d"
              .formatted(absent, ranks, allowed));
    }
  }

  private void survey(int timeline) throws IOException {
    CallStack open = new CallStack();
    List<Long> numbers = new ArrayList<>();
    try (Events event = trace.events(timeline)) {
      for (long number = 0; event.next(); number++) {
        switch (event.kind()) {
          case ENTER -> {
            open.push(event.region(), event.time());
            numbers.add(number);
          }
          case LEAVE -> {
            int depth = open.size();
            do {
              depth = open.find(event.region(), depth);
            } while (open.entered(depth) != event.entered());
            open.remove(depth);
            numbers.remove(depth);
          }
          case SEND, RECEIVE -> {
            talkers.set(timeline);
            talkers.set(event.peer() < 0 ? timeline : event.peer());
          }
          case OTHER -> {}
        }
      }
    }
    neverLeft[timeline] = numbers.stream().mapToLong(Long::longValue).toArray();
  }

  private List<EventWriter> defineLocations() throws IOException {
    List<EventWriter> locations = new ArrayList<>();
    int[] processes = new int[ranks];
    long[] mainThreads = new long[ranks];
    Arrays.fill(mainThreads, -1);
    for (Timeline timeline : timelines) {
      int id = locations.size();
      int rank = rankOf[id];
      int host = archive.host(timeline.site(), timeline.host());
      if (rank >= 0 && mainThreads[rank] < 0) {
        mainThreads[rank] = id;
        processes[rank] = archive.process("Rank " + rank, host);
      }
      int group =
          rank < 0 ? archive.locationGroup("", DefinitionType.NO_PROCESS, host) : processes[rank];
      locations.add(archive.location(id, timeline.name(), group));
    }
    for (int rank = 0; rank < ranks; rank++) {
      if (mainThreads[rank] < 0) {
        mainThreads[rank] = timelines.size() + (long) rank;
        String name = "Rank " + rank;
        archive.location(mainThreads[rank], name, archive.process(name, archive.host("", "")));
      }
    }
    if (ranks > 0) {
      archive.ranks(mainThreads);
    }
    return locations;
  }

  /** A call that is never left would take the leave of an outer one of its region. */
  private void copy(Events event, EventWriter out, long[] leftOut, int world) throws IOException {
    for (long number = 0; event.next(); number++) {
      switch (event.kind()) {
        case ENTER -> {
          if (Arrays.binarySearch(leftOut, number) < 0) {
            out.enter(event.time(), event.region());
          }
        }
        case LEAVE -> out.leave(event.time(), event.region());
        case SEND -> out.send(event.time(), peer(event), world, tag(event), event.bytes());
        case RECEIVE -> out.recv(event.time(), peer(event), world, tag(event), event.bytes());
        case OTHER -> {}
      }
    }
  }

  private int peer(Events message) {
    return message.peer() < 0 ? Otf2Writer.NONE : rankOf[message.peer()];
  }

  private static int tag(Events message) {
    return Long.hashCode(message.channel()) & Integer.MAX_VALUE;
  }
}
