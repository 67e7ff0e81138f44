package io.gridspan.core.trace.index;

import static io.gridspan.core.trace.index.Tables.CALL_END;
import static io.gridspan.core.trace.index.Tables.CALL_OWNER;
import static io.gridspan.core.trace.index.Tables.CALL_START;
import static io.gridspan.core.trace.index.Tables.END_OWNER;
import static io.gridspan.core.trace.index.Tables.END_TIME;

import io.gridspan.core.trace.Definitions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Draws one window. It searches once for each pixel, so a trace's size hardly matters. */
final class Painter {
  /** How many ends are looked at inside the window, and as many before it. */
  private static final int MAX_ENDS = 100_000;

  private final Tables tables;
  private final Definitions definitions;
  private final int pixels;
  private final double start;
  private final double ticksPerPixel;
  private final long lastTick;

  Painter(Tables tables, Definitions definitions, double from, double to, int pixels) {
    this.tables = tables;
    this.definitions = definitions;
    this.pixels = pixels;
    start = ticks(from, definitions);
    lastTick = (long) Math.floor(ticks(to, definitions));
    ticksPerPixel = (to - from) * definitions.ticksPerSecond() / pixels;
  }

  /** A whole number if only rounding keeps it from being one, so that edges find their events. */
  private static double ticks(double seconds, Definitions definitions) {
    double ticks = seconds * definitions.ticksPerSecond();
    return Math.abs(ticks - Math.rint(ticks)) <= 2 * Math.ulp(ticks) ? Math.rint(ticks) : ticks;
  }

  /** The boxes of the lane with these rows of calls. */
  int[] lane(long first, long end) {
    Boxes boxes = new Boxes(pixels);
    visit(first, end, (call, x, after) -> boxes.add(x, after, region(call)));
    return boxes.toArray();
  }

  /**
   * The boxes of a timeline's lanes in one. A call that misses a pixel's middle yields to any that
   * has it, so that a region's share of the pixels is about its share of the exclusive time.
   */
  int[] innermost(Layout layout, int timeline, int lanes) {
    long[] shown = new long[pixels];
    Arrays.fill(shown, -1);
    long[] claims = new long[pixels];
    Arrays.fill(claims, -1);
    Visitor claim =
        (call, first, after) -> {
          long entered = tables.calls().get(call, CALL_START);
          for (int x = first; x < after; x++) {
            long strength = x > first || coversMiddle(call, x) ? entered : -1;
            if (strength >= claims[x]) {
              claims[x] = strength;
              shown[x] = call;
            }
          }
        };
    for (int lane = 0; lane < lanes; lane++) {
      visit(layout.firstCall(timeline, lane), layout.firstCall(timeline, lane + 1), claim);
    }
    Boxes boxes = new Boxes(pixels);
    int first = 0;
    for (int x = 1; x <= pixels; x++) {
      if (x == pixels || shown[x] != shown[first]) {
        if (shown[first] >= 0) {
          boxes.add(first, x, region(shown[first]));
        }
        first = x;
      }
    }
    return boxes.toArray();
  }

  private interface Visitor {
    void show(long call, int x, int after);
  }

  /** Finds the calls that stand for a lane's pixels. */
  private void visit(long first, long end, Visitor visitor) {
    LongFile calls = tables.calls();
    long next = first;
    for (int x = 0; x < pixels && next < end; ) {
      long call = calls.firstAtLeast(CALL_END, tickAt(x + 0.5), next, end);
      if (call == end || pixelOf(calls.get(call, CALL_START)) > x + 0.5) {
        call = calls.firstAtLeast(CALL_START, tickAt(x), next, call);
        if (call == end || calls.get(call, CALL_START) > lastTick) {
          break;
        }
        int entered = (int) Math.min(pixels - 1, pixelOf(calls.get(call, CALL_START)));
        if (entered > x) {
          x = entered;
          next = call;
          continue;
        }
      }
      int after = Math.max(x + 1, (int) Math.min(pixels, pixelOf(calls.get(call, CALL_END)) + 0.5));
      visitor.show(call, x, after);
      x = after;
      next = call + 1;
    }
  }

  private boolean coversMiddle(long call, int x) {
    return pixelOf(tables.calls().get(call, CALL_START)) <= x + 0.5
        && tables.calls().get(call, CALL_END) >= tickAt(x + 0.5);
  }

  private int region(long call) {
    return tables.calls().low(call, CALL_OWNER);
  }

  /** The messages in flight that touch these timelines, unless they are too many. */
  Optional<List<Picture.Arrow>> arrows(int firstTimeline, int endTimeline) {
    LongFile ends = tables.ends();
    long first = ends.firstAtLeast(END_TIME, tickAt(0), 0, ends.rows());
    long after = Math.min(lastTick, Long.MAX_VALUE - 1) + 1;
    long last = ends.firstAtLeast(END_TIME, after, first, ends.rows());
    if (last - first > MAX_ENDS) {
      return Optional.empty();
    }
    List<Picture.Arrow> arrows = new ArrayList<>();
    long earliest = Math.max(0, first - MAX_ENDS);
    for (long end = earliest; end < last; end++) {
      long partner = ends.get(end, Tables.END_PARTNER);
      // The earlier end speaks for a message, unless it lies before all that are looked at.
      boolean speaks =
          partner > end ? partner >= first : partner >= 0 && partner < earliest && end >= first;
      if (speaks) {
        Picture.Arrow arrow =
            ends.low(end, END_OWNER) == 1 ? arrow(end, partner) : arrow(partner, end);
        if ((arrow.sender() >= firstTimeline && arrow.sender() < endTimeline)
            || (arrow.receiver() >= firstTimeline && arrow.receiver() < endTimeline)) {
          arrows.add(arrow);
        }
        if (arrows.size() > Picture.MAX_ARROWS) {
          return Optional.empty();
        }
      }
    }
    return Optional.of(arrows);
  }

  private Picture.Arrow arrow(long send, long receive) {
    LongFile ends = tables.ends();
    return new Picture.Arrow(
        ends.high(send, END_OWNER),
        definitions.seconds((double) ends.get(send, END_TIME)),
        ends.high(receive, END_OWNER),
        definitions.seconds((double) ends.get(receive, END_TIME)),
        ends.get(send, Tables.END_BYTES));
  }

  private long tickAt(double x) {
    return (long) Math.ceil(start + x * ticksPerPixel);
  }

  private double pixelOf(long tick) {
    return (tick - start) / ticksPerPixel;
  }
}
