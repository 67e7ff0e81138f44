package io.gridspan.core.trace.chrome;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.Trace;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.spill.Pairs;
import io.gridspan.core.trace.spill.Sorter;
import io.gridspan.core.trace.spill.Spill;
import io.gridspan.core.trace.text.NewFile;
import io.gridspan.core.trace.text.Stamp;
import io.gridspan.core.trace.text.Walk;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * Writes any trace as Chrome JSON: ranks as processes, calls as X events and messages as flows. Ids
 * start at 1 and no two threads share one, since Perfetto reads them as Linux's.
 */
public final class ChromeExport {
  private static final int BUFFERED_CHARS = 1 << 15;
  private static final long NAME_CHARS_PER_CALL = 2_000;
  private static final long NAME_CHARS_MORE = 1 << 30;

  private final Definitions definitions;
  private final int ranks;
  private final OutputStream out;
  private final StringBuilder text = new StringBuilder();
  private final Stamp ts = new Stamp();
  private final Stamp dur = new Stamp();
  private boolean anyWritten;
  private long earliest = Long.MAX_VALUE;
  private long latest = -1;

  private ChromeExport(Definitions definitions, OutputStream out) {
    this.definitions = definitions;
    this.ranks = definitions.ranks();
    this.out = out;
  }

  public static void write(Trace source, Path file) throws IOException {
    try (Spill spill = Spill.beside(file)) {
      // Viewers nest calls that start together in the order of the file, so outer ones go first.
      Sorter calls = spill.sorter(5);
      long[] callsOfRegion = new long[source.definitions().regions().size()];
      Walk walk =
          Walk.over(
              source,
              spill,
              (timeline, region, start, end, firstStep, lastStep) -> {
                callsOfRegion[region]++;
                calls.put(timeline).put(start).put(~end).put(firstStep).add(region);
              });
      checkNames(source.definitions(), callsOfRegion);
      NewFile.write(
          file,
          out -> new ChromeExport(source.definitions(), out).write(calls.sorted().all(), walk));
    }
  }

  /** Each call repeats its region's name, so a small trace could otherwise fill a disk. */
  private static void checkNames(Definitions definitions, long[] callsOfRegion) throws BadTrace {
    double chars = 0;
    for (int region = 0; region < callsOfRegion.length; region++) {
      chars += (double) callsOfRegion[region] * definitions.regions().get(region).name().length();
    }
    if (chars > NAME_CHARS_MORE + NAME_CHARS_PER_CALL * LongStream.of(callsOfRegion).sum()) {
      throw new BadTrace(
          "the trace",
          "its calls' names average over "
              + NAME_CHARS_PER_CALL
              + " characters, and Chrome JSON would repeat them for each call; export it as OTF2");
    }
  }

  private void write(Cursor calls, Walk walk) throws IOException {
    text.append("{\"traceEvents\":[");
    writeNames();
    while (calls.next()) {
      writeCall(calls.getInt(0), calls.getInt(4), calls.get(1), ~calls.get(2));
    }
    Pairs messages = walk.messages();
    for (long id = 1; messages.next(); id++) {
      writeMessage(messages, id);
    }
    // Times count from the first event, even if that is of a kind which is not written.
    if (walk.first().time() < earliest) {
      writeMark("first event", walk.first());
    }
    if (walk.last().timeline() >= 0 && walk.last().time() > latest) {
      writeMark("last event", walk.last());
    }
    text.append("\n],\"displayTimeUnit\":\"ns\",\"otherData\":{");
    String separator = "";
    for (Map.Entry<String, String> property : new TreeMap<>(definitions.properties()).entrySet()) {
      text.append(separator);
      string(property.getKey()).append(':');
      string(property.getValue());
      separator = ",";
    }
    text.append("}}\n");
    flush();
  }

  private void writeNames() throws IOException {
    BitSet named = new BitSet();
    for (int i = 0; i < definitions.timelines().size(); i++) {
      Timeline timeline = definitions.timelines().get(i);
      if (!named.get(pid(i))) {
        named.set(pid(i));
        String process = timeline.rank() < 0 ? Threads.NO_RANK : "rank " + timeline.rank();
        begin('M', "process_name", i)
            .append(",\"args\":{\"name\":\"")
            .append(process)
            .append("\"}}");
        begin('M', "process_sort_index", i).append(",\"args\":{\"sort_index\":").append(pid(i));
        text.append("}}");
      }
      begin('M', "thread_name", i).append(",\"args\":{\"name\":");
      string(timeline.name());
      optional("site", timeline.site());
      optional("host", timeline.host());
      text.append("}}");
    }
  }

  private void optional(String key, String value) {
    if (!value.isEmpty()) {
      text.append(",\"").append(key).append("\":");
      string(value);
    }
  }

  private void writeCall(int timeline, int region, long start, long end) throws IOException {
    begin(end == Walk.NEVER ? 'B' : 'X', definitions.regions().get(region).name(), timeline);
    time(start);
    if (end != Walk.NEVER) {
      latest = Math.max(latest, end);
      dur.setTicks(end, definitions.ticksPerSecond());
      dur.subtract(ts);
      dur.appendTo(text.append(",\"dur\":"), Stamp.MICROSECONDS);
    }
    text.append(definitions.regions().get(region).isMpi() ? ",\"cat\":\"mpi\"}" : "}");
  }

  private void writeMessage(Pairs message, long id) throws IOException {
    if (message.hasStart() && message.hasEnd()) {
      writeEnd('s', "message", message.start()).append(",\"id\":").append(id).append('}');
      writeEnd('f', "message", message.end()).append(",\"id\":").append(id);
      text.append(",\"bp\":\"e\"}");
    } else if (message.hasStart()) {
      writeEnd('i', "send", message.start()).append(",\"s\":\"t\"}");
    } else {
      writeEnd('i', "receive", message.end()).append(",\"s\":\"t\"}");
    }
  }

  private StringBuilder writeEnd(char phase, String name, Cursor end) throws IOException {
    begin(phase, name, end.getInt(Walk.TIMELINE));
    time(end.get(Walk.TIME));
    text.append(",\"cat\":\"message\",\"args\":{\"bytes\":").append(end.get(Walk.BYTES));
    int peer = end.getInt(Walk.PEER);
    if (peer >= 0 && definitions.timelines().get(peer).rank() >= 0) {
      text.append(",\"peer\":").append(definitions.timelines().get(peer).rank());
    }
    return text.append('}');
  }

  private void writeMark(String name, Walk.Moment moment) throws IOException {
    begin('i', name, moment.timeline());
    time(moment.time());
    text.append(",\"s\":\"t\"}");
  }

  private StringBuilder begin(char phase, String name, int timeline) throws IOException {
    if (text.length() > BUFFERED_CHARS) {
      flush();
    }
    text.append(anyWritten ? ",\n" : "\n")
        .append("{\"ph\":\"")
        .append(phase)
        .append("\",\"name\":");
    anyWritten = true;
    string(name).append(",\"pid\":").append(pid(timeline));
    return text.append(",\"tid\":").append(ranks + 2 + timeline);
  }

  private int pid(int timeline) {
    int rank = definitions.timelines().get(timeline).rank();
    return 1 + (rank < 0 ? ranks : rank);
  }

  private void time(long ticks) {
    earliest = Math.min(earliest, ticks);
    latest = Math.max(latest, ticks);
    ts.setTicks(ticks, definitions.ticksPerSecond());
    ts.appendTo(text.append(",\"ts\":"), Stamp.MICROSECONDS);
  }

  /** Surrogates are escaped too, since UTF-8 has no bytes for one that stands alone. */
  private StringBuilder string(String value) {
    text.append('"');
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c == '"' || c == '\\') {
        text.append('\\').append(c);
      } else if (c < ' ' || Character.isSurrogate(c)) {
        text.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        text.append(c);
      }
    }
    return text.append('"');
  }

  private void flush() throws IOException {
    out.write(text.toString().getBytes(UTF_8));
    text.setLength(0);
  }
}
