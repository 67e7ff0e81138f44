package io.gridspan.core.trace.testing;

import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Events.Kind;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.testing.ListedEvents.Event;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A random trace in memory, the same for the same seed, with the calls and messages that it was
 * made of. It always has nested, recursive and zero-length calls, and events at the same tick.
 */
public final class GeneratedTrace implements Trace {
  /** The time of a leave or receive that never happens. */
  public static final long NEVER = -1;

  /** What real traces have, and not every format can say. */
  public enum Quirk {
    /** Calls that are left while later ones, also of their own region, stay open. */
    OVERLAPS,
    NEVER_LEFT,
    UNRECEIVED,
    /** Ranks with two timelines. */
    THREADS,
    OTHER_EVENTS
  }

  public record Call(int timeline, int region, long entered, long left) {}

  /** Its ends are timelines; one that is never received goes to the rank's first. */
  public record Message(int from, int to, long channel, long bytes, long sent, long received) {}

  private static final List<Region> REGIONS =
      Stream.of("main", "solve", "MPI_Send", "MPI_Recv", "étape \"2\"", "operator<<(a, b)")
          .map(Region::named)
          .toList();

  private final Random random;
  private final Set<Quirk> quirks;
  private final List<Timeline> timelines = new ArrayList<>();
  private final List<List<Event>> events = new ArrayList<>();
  private final List<List<Call>> open = new ArrayList<>();
  private final List<Message> underway = new ArrayList<>();
  private final List<Call> calls = new ArrayList<>();
  private final List<Message> messages = new ArrayList<>();
  private final Definitions definitions;
  private long now;

  /** About 200 events, with every quirk. */
  public static GeneratedTrace of(long seed) {
    return of(seed, 200, EnumSet.allOf(Quirk.class));
  }

  /** A step is about one event. */
  public static GeneratedTrace of(long seed, int steps, Set<Quirk> quirks) {
    return new GeneratedTrace(seed, steps, quirks);
  }

  private GeneratedTrace(long seed, int steps, Set<Quirk> quirks) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.quirks = quirks;
    int ranks = 1 + random.nextInt(5);
    for (int rank = 0; rank < ranks; rank++) {
      for (int thread = happens(Quirk.THREADS, 3) ? 2 : 1; thread > 0; thread--) {
        String name = "thread " + timelines.size();
        timelines.add(new Timeline(name, rank, rank < 2 ? "a" : "b", "host" + rank / 2));
        events.add(new ArrayList<>());
        open.add(new ArrayList<>());
      }
    }
    long ticksPerSecond = random.nextBoolean() ? 1_000_000 : 1_000_000_000;
    definitions = new Definitions(ticksPerSecond, List.copyOf(timelines), REGIONS, Map.of());
    enter(0);
    for (int step = 0; step < steps; step++) {
      step();
    }
    finish();
  }

  /** All of them, with those that are never left. */
  public List<Call> calls() {
    return List.copyOf(calls);
  }

  public List<Message> messages() {
    return List.copyOf(messages);
  }

  /** The time of the last event. */
  public long lastTick() {
    return events.stream().flatMap(List::stream).mapToLong(Event::time).max().orElse(0);
  }

  private boolean happens(Quirk quirk, int oneIn) {
    return quirks.contains(quirk) && random.nextInt(oneIn) == 0;
  }

  private void step() {
    now += random.nextInt(3) == 0 ? 0 : 1 + random.nextInt(50);
    int timeline = random.nextInt(timelines.size());
    int choice = random.nextInt(10);
    if (happens(Quirk.OTHER_EVENTS, 20)) {
      events.get(timeline).add(new Event(Kind.OTHER, now, -1, 0, -1, 0, 0));
    } else if (choice == 0) {
      enter(timeline);
      leave(timeline, open.get(timeline).size() - 1);
    } else if (choice < 3 && !underway.isEmpty()) {
      receive(underway.get(random.nextInt(underway.size())));
    } else if (choice < 5) {
      send(timeline);
    } else if (random.nextInt(6) >= open.get(timeline).size()) {
      enter(timeline);
    } else {
      int depth = open.get(timeline).size();
      leave(timeline, happens(Quirk.OVERLAPS, 4) ? random.nextInt(depth) : depth - 1);
    }
  }

  private void finish() {
    while (!underway.isEmpty() && !happens(Quirk.UNRECEIVED, 3)) {
      now += random.nextInt(20);
      receive(underway.get(0));
    }
    messages.addAll(underway);
    for (int timeline = 0; timeline < timelines.size(); timeline++) {
      while (!open.get(timeline).isEmpty() && !happens(Quirk.NEVER_LEFT, 6)) {
        now += random.nextInt(20);
        leave(timeline, open.get(timeline).size() - 1);
      }
      calls.addAll(open.get(timeline));
    }
  }

  private void enter(int timeline) {
    int region = random.nextInt(REGIONS.size());
    open.get(timeline).add(new Call(timeline, region, now, NEVER));
    events.get(timeline).add(new Event(Kind.ENTER, now, region, now, -1, 0, 0));
  }

  private void leave(int timeline, int depth) {
    Call call = open.get(timeline).remove(depth);
    calls.add(new Call(timeline, call.region(), call.entered(), now));
    events.get(timeline).add(new Event(Kind.LEAVE, now, call.region(), call.entered(), -1, 0, 0));
  }

  private void send(int timeline) {
    int to = firstOfRank(random.nextInt(timelines.size()));
    long channel = random.nextInt(2);
    long bytes = random.nextInt(1 << random.nextInt(24));
    underway.add(new Message(timeline, to, channel, bytes, now, NEVER));
    events.get(timeline).add(new Event(Kind.SEND, now, -1, 0, to, bytes, channel));
    passSecondThread(timeline);
  }

  /** Receives the oldest message that the given one must not overtake. */
  private void receive(Message like) {
    int from = firstOfRank(like.from());
    Message sent =
        underway.stream()
            .filter(m -> firstOfRank(m.from()) == from && m.to() == like.to())
            .filter(m -> m.channel() == like.channel())
            .findFirst()
            .orElseThrow();
    underway.remove(sent);
    int to = sent.to();
    if (to + 1 < timelines.size() && firstOfRank(to + 1) == to && random.nextBoolean()) {
      to++;
    }
    messages.add(new Message(sent.from(), to, sent.channel(), sent.bytes(), sent.sent(), now));
    events.get(to).add(new Event(Kind.RECEIVE, now, -1, 0, from, sent.bytes(), sent.channel()));
    passSecondThread(to);
  }

  /** At one tick, a rank's first thread counts as earlier, so it may not follow the second. */
  private void passSecondThread(int timeline) {
    if (timeline != firstOfRank(timeline)) {
      now++;
    }
  }

  private int firstOfRank(int timeline) {
    boolean second =
        timeline > 0 && timelines.get(timeline - 1).rank() == timelines.get(timeline).rank();
    return second ? timeline - 1 : timeline;
  }

  @Override
  public Format format() {
    return Format.OTF2;
  }

  @Override
  public Definitions definitions() {
    return definitions;
  }

  @Override
  public Events events(int timeline) {
    return new ListedEvents(events.get(timeline));
  }

  @Override
  public void cut(Selection selection, Path out) {
    throw new UnsupportedOperationException("export a generated trace, and cut that");
  }

  @Override
  public void close() {}
}
