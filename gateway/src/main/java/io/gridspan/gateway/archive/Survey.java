package io.gridspan.gateway.archive;

import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.otf2.Collective;
import io.gridspan.gateway.archive.RecordReader.Damage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The first reading of all records. It finds how far each stream is sound, whose it is, and what
 * communicators there are.
 */
final class Survey {
  static final int BUFFER_BYTES = 64 << 10;

  private static final int MAX_THREADS = 256;
  private static final int MAX_REGIONS = 100_000;
  private static final int MAX_WITHDRAWN = 1_000_000;
  private static final int MAX_TROUBLES = 5;
  private static final int OPERATIONS = Collective.values().length;

  private final Recorded recorded;
  private final BitSet taken = new BitSet();
  private final List<String> troubles = new ArrayList<>();
  private int withdrawn;
  private int regions;

  private Survey(Recorded recorded) {
    this.recorded = recorded;
  }

  /** Fills the streams in, and returns why the trace is partial, if it is. */
  static List<String> run(Recorded recorded) throws IOException {
    Survey survey = new Survey(recorded);
    for (RankStream stream : recorded.streams) {
      survey.read(stream);
    }
    List<String> reasons = new ArrayList<>(recorded.shortfalls());
    BitSet joined = (BitSet) survey.taken.clone();
    survey.numberTheRest();
    BitSet lacking = new BitSet();
    for (RankStream stream : recorded.streams) {
      lacking.set(stream.rank, stream.endedAt.isEmpty() || !joined.get(stream.rank));
    }
    if (reasons.isEmpty() && !lacking.isEmpty()) {
      reasons.add("records are missing from the ranks " + Ranks.of(lacking));
    }
    if (recorded.communicators.hasOverflowed()) {
      reasons.add("there were too many communicators, and the later ones' messages are left out");
    }
    reasons.addAll(survey.troubles);
    return reasons;
  }

  private void read(RankStream stream) throws IOException {
    RecordReader in = recorded.read(stream, BUFFER_BYTES);
    regions = 0;
    try {
      while (in.next()) {
        take(stream, in);
        stream.records++;
        stream.events += in.kind().form == RecordKind.Form.EVENT ? 1 : 0;
      }
    } catch (Damage e) {
      trouble(stream, "are damaged after the first " + stream.records + ", with " + e.getMessage());
    }
    stream.comms.onLastRecord();
  }

  private void take(RankStream stream, RecordReader in) throws Damage {
    switch (in.kind()) {
      case THREAD -> requireBelow(in.field(0), MAX_THREADS, "thread");
      case REGION -> requireBelow(regions++, MAX_REGIONS, "region");
      case ENTER, ENTER_MANY, LEAVE -> requireBelow(in.field(0), regions, "region");
      case SEND, ISEND, RECEIVE -> {
        requireBelow(in.field(2), 1L << 31, "tag");
        requireBelow(in.field(3), Long.MAX_VALUE, "length");
      }
      case COLLECTIVE, COLLECTIVE_DONE -> requireBelow(in.field(1), OPERATIONS, "operation");
      case WITHDRAWN -> {
        if (withdrawn < MAX_WITHDRAWN && stream.withdrawn.add(in.field(0))) {
          withdrawn++;
        }
      }
      case COMM -> stream.comms.onMade(in.field(0), in.field(1), in.field(2), in.list());
      case COMM_NAME -> stream.comms.onNamed(in.field(0), in.text());
      case RANK -> {
        if (stream.rank >= 0 || !claim(stream, in.field(0))) {
          throw new Damage("the rank " + in.field(0));
        }
        stream.library = in.text();
        stream.comms.onInit(stream.rank);
      }
      case STOPPED -> trouble(stream, "end early, since " + in.text());
      default -> {}
    }
  }

  private static void requireBelow(long value, long limit, String what) throws Damage {
    if (value < 0 || value >= limit) {
      throw new Damage("the " + what + " " + Long.toUnsignedString(value));
    }
  }

  private boolean claim(RankStream stream, long rank) {
    boolean free =
        rank >= 0
            && rank < recorded.streams.size()
            && recorded.placement.siteOf((int) rank) == stream.site
            && !taken.get((int) rank);
    if (free) {
      stream.rank = (int) rank;
      taken.set(stream.rank);
    }
    return free;
  }

  /** Those that never got through MPI_Init. */
  private void numberTheRest() {
    for (RankStream stream : recorded.streams) {
      if (stream.rank < 0) {
        claim(stream, recorded.endpoints.rankOf(stream.launchersRank));
      }
    }
    // Streams and endpoints both go site by site, so one pass finds each stream a rank of its site.
    int endpoint = 0;
    for (RankStream stream : recorded.streams) {
      while (stream.rank < 0) {
        claim(stream, recorded.endpoints.rankOf(endpoint++));
      }
    }
  }

  /** The text may be the program's, and ends up on a terminal. */
  private void trouble(RankStream stream, String what) {
    if (troubles.size() < MAX_TROUBLES) {
      String rank = stream.rank < 0 ? "a rank" : "rank " + stream.rank;
      troubles.add("the records of " + rank + " " + what.replaceAll("\\p{Cc}", "?"));
    }
  }
}
