package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.paje.ExportText.Shape;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Pairs;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.NewFile;
import io.gridspan.core.trace.text.Walk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/**
 * Writes any trace as Pajé, in order of time: timelines as containers, calls as states and messages
 * as links. Pajé counts a state that stays open, so a call that is never left becomes an event.
 */
public final class PajeExport {
  // What a line of the body is. Its words are the time, step, this, timeline and two operands.
  private static final int PUSH = 0;
  private static final int POP = 1;
  private static final int NEVER_LEFT = 2;
  private static final int START = 3;
  private static final int END = 4;
  private static final int UNRECEIVED_START = 5;
  private static final int UNRECEIVED_END = 6;

  private final Definitions definitions;
  private final Sorter body;

  /** Each lane with each region that it has. Lane -1 is that of the calls never left. */
  private final Sorter values;

  private final Lanes lanes = new Lanes();
  private final long end;

  private PajeExport(Trace source, Spill spill) throws IOException {
    definitions = source.definitions();
    body = spill.sorter(6);
    values = spill.sorter(2);
    Sorter calls = spill.sorter(6);
    Walk walk =
        Walk.over(
            source,
            spill,
            (timeline, region, start, left, firstStep, lastStep) ->
                calls.put(firstStep).put(lastStep).put(start).put(left).put(timeline).add(region));
    end = walk.last().time();
    addCalls(calls.sorted().all());
    addMessages(walk.messages());
  }

  public static void write(Trace source, Path file) throws IOException {
    try (Spill spill = Spill.beside(file)) {
      PajeExport export = new PajeExport(source, spill);
      NewFile.write(file, out -> export.writeTo(out, String.valueOf(file.getFileName())));
    }
  }

  private void addCalls(Cursor call) throws IOException {
    int[] lastLanes = new int[definitions.regions().size()];
    while (call.next()) {
      boolean left = call.get(1) != Walk.NEVER;
      int lane = left ? lanes.laneFor(call.get(0), call.get(1)) : -1;
      int region = call.getInt(5);
      if (lastLanes[region] != lane + 2) {
        lastLanes[region] = lane + 2;
        values.put(lane).add(region);
      }
      body.put(call.get(2)).put(call.get(0)).put(left ? PUSH : NEVER_LEFT).put(call.get(4));
      body.put(lane).add(region);
      if (left) {
        body.put(call.get(3)).put(call.get(1)).put(POP).put(call.get(4)).put(lane).add(region);
      }
    }
  }

  /** Half a link is illegal and is no message, so a send that nothing receives arrives at once. */
  private void addMessages(Pairs message) throws IOException {
    for (long key = 0; message.next(); key++) {
      Cursor send = message.start();
      if (message.hasStart() && message.hasEnd()) {
        addHalf(send, START, send.get(Walk.TIMELINE), key);
        addHalf(message.end(), END, message.end().get(Walk.TIMELINE), key);
      } else if (message.hasStart()) {
        addHalf(send, UNRECEIVED_START, send.get(Walk.TIMELINE), key);
        addHalf(
            send,
            UNRECEIVED_END,
            send.get(send.get(Walk.PEER) < 0 ? Walk.TIMELINE : Walk.PEER),
            key);
      }
    }
  }

  private void addHalf(Cursor half, int what, long timeline, long key) throws IOException {
    body.put(half.get(Walk.TIME)).put(half.get(Walk.STEP)).put(what).put(timeline);
    body.put(key).add(half.get(Walk.BYTES));
  }

  private void writeTo(OutputStream out, String file) throws IOException {
    ExportText text = new ExportText(out, definitions.ticksPerSecond());
    text.line(Shape.CONTAINER_TYPE).append("T 0 Timeline");
    text.line(Shape.EVENT_TYPE).append("N T \"Call never left\"");
    text.line(Shape.LINK_TYPE).append("L 0 T T Message");
    text.line(Shape.VALUE).append("m L \"0 0 0\" message");
    text.line(Shape.VALUE).append("u L \"0.6 0.6 0.6\" \"no receive recorded\"");
    text.line(Shape.STATE_TYPE).append("S0 T Call");
    for (int lane = 1; lane < lanes.count(); lane++) {
      text.line(Shape.STATE_TYPE).append("S" + lane + " T \"Overlapping call " + lane + "\"");
    }
    writeValues(text, file);
    writeContainers(text);
    for (Cursor line = body.sorted().all(); line.next(); ) {
      writeLine(text, line);
    }
    for (int timeline = 0; timeline < definitions.timelines().size(); timeline++) {
      text.line(Shape.DESTROY, end).append("T t").append(timeline);
    }
    text.finish();
  }

  private void writeValues(ExportText text, String file) throws IOException {
    int lane = Integer.MIN_VALUE;
    int region = -1;
    int count = 0;
    for (Cursor value = values.sorted().all(); value.next(); ) {
      if (value.getInt(0) != lane || value.getInt(1) != region) {
        lane = value.getInt(0);
        region = value.getInt(1);
        if (lane >= 0 && ++count > Model.MAX_VALUES) {
          throw new BadTrace(file, "too many different calls overlap for Pajé; use another format");
        }
        text.value(region, lane < 0 ? "N" : "S" + lane, definitions.regions().get(region).name());
      }
    }
  }

  /** Viewers show nothing but the name, and OTF2 calls every rank's timeline the same. */
  private void writeContainers(ExportText text) throws IOException {
    List<Timeline> timelines = definitions.timelines();
    boolean distinct =
        timelines.stream().map(Timeline::name).distinct().count() == timelines.size();
    for (int i = 0; i < timelines.size(); i++) {
      Timeline timeline = timelines.get(i);
      String prefix = distinct || timeline.rank() < 0 ? "" : "rank-" + timeline.rank() + " ";
      StringBuilder line = text.line(Shape.CREATE, 0).append('t').append(i).append(" T 0 ");
      line.append(timeline.rank());
      for (String field : List.of(timeline.site(), timeline.host(), prefix + timeline.name())) {
        line.append(' ').append(ExportText.quote(field));
      }
    }
  }

  private static void writeLine(ExportText text, Cursor line) throws IOException {
    long time = line.get(0);
    int what = line.getInt(2);
    long timeline = line.get(3);
    switch (what) {
      case PUSH, POP -> {
        StringBuilder state = text.line(what == PUSH ? Shape.PUSH : Shape.POP, time);
        state.append('S').append(line.get(4)).append(" t").append(timeline);
        if (what == PUSH) {
          state.append(" r").append(line.get(5));
        }
      }
      case NEVER_LEFT ->
          text.line(Shape.EVENT, time)
              .append("N t")
              .append(timeline)
              .append(" r")
              .append(line.get(5));
      default -> {
        boolean starts = what == START || what == UNRECEIVED_START;
        StringBuilder link = text.line(starts ? Shape.START : Shape.END, time);
        link.append(what == START || what == END ? "L 0 m t" : "L 0 u t").append(timeline);
        link.append(' ').append(line.get(4));
        if (starts) {
          link.append(' ').append(line.get(5));
        }
      }
    }
  }
}
