package io.gridspan.core.trace.index;

import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Events.Kind;
import io.gridspan.core.trace.Format;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Region;
import io.gridspan.core.trace.Selection;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.testing.ListedEvents;
import io.gridspan.core.trace.testing.ListedEvents.Event;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A trace that a test spells out. A tick is a second, and regions are numbered as they come. */
final class ScriptedTrace implements Trace {

  private final List<Timeline> timelines = new ArrayList<>();
  private final List<Region> regions = new ArrayList<>();
  private final List<List<Event>> events = new ArrayList<>();

  /** One timeline for each rank given. */
  ScriptedTrace(int... ranks) {
    Arrays.stream(ranks)
        .forEach(
            rank -> {
              timelines.add(new Timeline("timeline " + timelines.size(), rank, "", ""));
              events.add(new ArrayList<>());
            });
  }

  static ScriptedTrace ofRanks(int count) {
    return new ScriptedTrace(IntStream.range(0, count).toArray());
  }

  ScriptedTrace call(int timeline, String name, long entered, long left) {
    enter(timeline, name, entered);
    return add(timeline, new Event(Kind.LEAVE, left, region(name), entered, -1, 0));
  }

  ScriptedTrace enter(int timeline, String name, long time) {
    return add(timeline, new Event(Kind.ENTER, time, region(name), time, -1, 0));
  }

  ScriptedTrace send(int from, int to, long time, long bytes) {
    return add(from, new Event(Kind.SEND, time, -1, 0, to, bytes));
  }

  ScriptedTrace message(int from, int to, long sent, long received) {
    return send(from, to, sent, 8).add(to, new Event(Kind.RECEIVE, received, -1, 0, from, 8));
  }

  ScriptedTrace others(int timeline, long time, int count) {
    for (int other = 0; other < count; other++) {
      add(timeline, new Event(Kind.OTHER, time, -1, 0, -1, 0));
    }
    return this;
  }

  TraceIndex indexIn(Path folder) throws IOException {
    TraceIndex.build(this, folder, Progress.IGNORED);
    return TraceIndex.open(folder);
  }

  private int region(String name) {
    if (!regions.contains(Region.named(name))) {
      regions.add(Region.named(name));
    }
    return regions.indexOf(Region.named(name));
  }

  private ScriptedTrace add(int timeline, Event event) {
    events.get(timeline).add(event);
    return this;
  }

  @Override
  public Format format() {
    return Format.PAJE;
  }

  @Override
  public Definitions definitions() {
    return new Definitions(1, timelines, regions, Map.of("creator", "a test"));
  }

  @Override
  public Events events(int timeline) {
    List<Event> sorted =
        events.get(timeline).stream().sorted(Comparator.comparingLong(Event::time)).toList();
    return new ListedEvents(sorted);
  }

  @Override
  public void cut(Selection selection, Path out) {
    throw new UnsupportedOperationException("an index never cuts");
  }

  @Override
  public void close() {}
}
