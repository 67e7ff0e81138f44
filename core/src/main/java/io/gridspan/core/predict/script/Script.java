package io.gridspan.core.predict.script;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Records;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** What each rank of a trace did. It can be replayed until its {@link Spill} is closed. */
public final class Script {
  /** In ticks. Of a rank without events, it begins after it ends. */
  public record Lifetime(long begin, long end) {}

  private final String name;
  private final Definitions definitions;
  private final List<Lifetime> lifetimes = new ArrayList<>();
  private final List<String> recordedSites;
  private final Traffic traffic = new Traffic();
  private final Map<Doubt, Long> doubts;
  private final Records steps;
  private final Records members;

  /**
   * Reads the whole trace.
   *
   * @param name what messages call it
   * @param maxOperations of sends, receives and collective calls together
   */
  public Script(Trace trace, String name, Spill spill, int maxOperations) throws IOException {
    this.name = name;
    definitions = trace.definitions();
    recordedSites = new ArrayList<>(Collections.nCopies(definitions.ranks(), ""));
    Ledger ledger = new Ledger(spill, name, maxOperations);
    readRanks(trace, ledger);
    Sorter allSteps = spill.groupingSorter(Step.WORDS);
    int messages = MessageMatcher.match(ledger, recordedSites, allSteps, traffic);
    boolean isScoreP = definitions.properties().getOrDefault("creator", "").startsWith("Score-P");
    CollectiveMatcher collectives =
        new CollectiveMatcher(ledger, recordedSites, allSteps, traffic, isScoreP);
    members = collectives.match(spill);
    if (messages == 0 && collectives.count() == 0) {
      throw refusal(
          "it has no messages or collectives between ranks, so there is nothing to replay; record"
              + " an MPI job of two ranks or more with 'gridspan run --trace DIR' or with Score-P");
    }
    steps = allSteps.sorted();
    doubts = ledger.doubts;
  }

  private void readRanks(Trace trace, Ledger ledger) throws IOException {
    List<CallKind> kinds = definitions.regions().stream().map(CallKind::of).toList();
    List<List<Integer>> timelinesOfRank = new ArrayList<>();
    recordedSites.forEach(unused -> timelinesOfRank.add(new ArrayList<>(1)));
    for (int place = 0; place < definitions.timelines().size(); place++) {
      Timeline timeline = definitions.timelines().get(place);
      if (timeline.rank() >= 0) {
        timelinesOfRank.get(timeline.rank()).add(place);
        recordedSites.set(timeline.rank(), timeline.site());
      }
    }
    for (int rank = 0; rank < timelinesOfRank.size(); rank++) {
      RankReader reader = new RankReader(definitions, kinds, ledger, rank);
      for (int timeline : timelinesOfRank.get(rank)) {
        try (Events events = trace.events(timeline)) {
          reader.read(events);
        }
      }
      lifetimes.add(reader.finish());
    }
  }

  public int ranks() {
    return lifetimes.size();
  }

  public Lifetime lifetime(int rank) {
    return lifetimes.get(rank);
  }

  /** From the first rank's begin to the last one's end. */
  public Lifetime lifetime() {
    return new Lifetime(
        lifetimes.stream().mapToLong(Lifetime::begin).min().orElse(0),
        lifetimes.stream().mapToLong(Lifetime::end).max().orElse(0));
  }

  public double seconds(long ticks) {
    return definitions.seconds((double) ticks);
  }

  /** Records for {@link Step#read}. */
  public Cursor steps(int rank) {
    return steps.group(rank);
  }

  /** Of the collective with this number; those of a scan are in its order. */
  public List<Member> members(int collective) throws IOException {
    List<Member> list = new ArrayList<>();
    for (Cursor record = members.group(collective); record.next(); ) {
      list.add(new Member(record.getInt(2), record.get(3), record.get(4)));
    }
    return list;
  }

  public Traffic traffic() {
    return traffic;
  }

  /** How often each has come up. */
  public Map<Doubt, Long> doubts() {
    return Collections.unmodifiableMap(doubts);
  }

  public boolean wasRecordedAcrossSites() {
    return recordedSites.stream().filter(site -> !site.isEmpty()).distinct().count() > 1;
  }

  public BadTrace refusal(String problem) {
    return new BadTrace(name, problem);
  }
}
