package io.gridspan.core.trace.index;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Progress;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * A folder from which a trace's views are served without the trace. It takes 40 bytes a call and 64
 * a message. An open index is worth keeping, needs no closing, and is safe for many threads. A
 * wrong argument is an IllegalArgumentException with a message for the user.
 */
public final class TraceIndex {
  /** Rises whenever the files change, or what would be computed into them. */
  public static final int VERSION = 1;

  public static final int MAX_EVENTS_PER_PAGE = 10_000;

  /** A picture ends with the row that takes it past this many lanes. */
  private static final int MAX_LANES_DRAWN = 1024;

  private final Head head;
  private final Tables tables;

  private TraceIndex(Head head, Tables tables) {
    this.head = head;
    this.tables = tables;
  }

  /** The folder is new or empty. After a failure it is not whole, and the caller removes it. */
  public static void build(Trace trace, Path folder, Progress progress) throws IOException {
    Files.createDirectories(folder);
    new Builder(trace).build(folder, progress);
  }

  /** Whether the folder holds a whole index of this version. */
  public static boolean isWhole(Path folder) {
    return Files.exists(Head.file(folder));
  }

  public static TraceIndex open(Path folder) throws IOException {
    return new TraceIndex(Head.read(folder), Tables.open(folder));
  }

  public Definitions definitions() {
    return head.definitions();
  }

  public Summary summary() {
    return head.summary();
  }

  public Profile profile() {
    return head.profile();
  }

  public Matrix matrix() {
    return head.matrix();
  }

  /** From the smallest class with a message to the largest. */
  public List<SizeClass> messageSizes() {
    return head.sizes();
  }

  /** How many lanes a timeline has in any picture; 0 if it has no call. */
  public int lanes(int timeline) {
    Texts.number(timeline, "the timeline", 0, definitions().timelines().size() - 1);
    return Math.min(head.layout().lanes(timeline), Picture.MAX_LANES);
  }

  /** Times are seconds from the first event. The picture may have fewer rows than are asked for. */
  public Picture draw(double from, double to, int pixels, int firstTimeline, int timelines) {
    return draw(from, to, pixels, firstTimeline, timelines, false);
  }

  /** In a flat picture a timeline with calls has one lane, which shows the innermost. */
  public Picture draw(
      double from, double to, int pixels, int firstTimeline, int timelines, boolean isFlat) {
    Texts.require(from < to && Double.isFinite(to - from), "the window must end after it starts");
    Texts.number(pixels, "the width", 1, Picture.MAX_PIXELS);
    int all = definitions().timelines().size();
    Texts.number(firstTimeline, "the first timeline", 0, all);
    Painter painter = new Painter(tables, definitions(), from, to, pixels);
    Layout layout = head.layout();
    List<Picture.Row> rows = new ArrayList<>();
    int timeline = firstTimeline;
    for (int drawn = 0;
        timeline < all && rows.size() < timelines && drawn < MAX_LANES_DRAWN;
        timeline++) {
      int depth = lanes(timeline);
      List<int[]> lanes = new ArrayList<>();
      if (isFlat && depth > 0) {
        lanes.add(painter.innermost(layout, timeline, depth));
      }
      for (int lane = 0; !isFlat && lane < depth; lane++) {
        lanes.add(
            painter.lane(layout.firstCall(timeline, lane), layout.firstCall(timeline, lane + 1)));
      }
      drawn += depth;
      rows.add(new Picture.Row(timeline, lanes));
    }
    Optional<List<Picture.Arrow>> arrows = painter.arrows(firstTimeline, timeline);
    return new Picture(from, to, pixels, rows, arrows.orElse(List.of()), arrows.isPresent());
  }

  /** The call that a picture shows in the pixel with this window. */
  public Optional<Picture.Call> callAt(int timeline, int lane, double from, double to) {
    Texts.number(lane, "the lane", 0, lanes(timeline) - 1);
    LongFile calls = tables.calls();
    long first = head.layout().firstCall(timeline, lane);
    long end = head.layout().firstCall(timeline, lane + 1);
    double middle = (from + to) / 2;
    long call = calls.firstAtLeast(Tables.CALL_END, tickAt(middle), first, end);
    if (call == end || seconds(call, Tables.CALL_START) > middle) {
      call = calls.firstAtLeast(Tables.CALL_START, tickAt(from), first, call);
    }
    if (call == end || seconds(call, Tables.CALL_START) > to) {
      return Optional.empty();
    }
    return Optional.of(
        new Picture.Call(
            calls.low(call, Tables.CALL_OWNER),
            seconds(call, Tables.CALL_START),
            seconds(call, Tables.CALL_END)));
  }

  /** A region's machine-wide events in order of their start. It reads all the region's calls. */
  public MachineEvent.Page machineEvents(int region, int k, long offset, int limit) {
    Texts.require(offset >= 0, "the offset must not be negative");
    Texts.number(limit, "the limit", 0, MAX_EVENTS_PER_PAGE);
    return eventsOf(region, k).page(offset, limit);
  }

  /** All of a region's machine-wide events in order of their start, read as they are needed. */
  public Iterator<MachineEvent> machineEvents(int region, int k) {
    return eventsOf(region, k).all();
  }

  private MachineEvents eventsOf(int region, int k) {
    Texts.number(region, "the region", 0, definitions().regions().size() - 1);
    Texts.number(k, "K", 1, MachineEvent.MAX_K);
    return new MachineEvents(head, tables, region, k);
  }

  private long tickAt(double seconds) {
    return (long) Math.ceil(seconds * definitions().ticksPerSecond());
  }

  private double seconds(long call, int column) {
    return definitions().seconds((double) tables.calls().get(call, column));
  }
}
