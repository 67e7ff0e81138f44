package io.gridspan.agents.client;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Keeps the lines of several sources from running into each other. The log's pieces end anywhere,
 * so the start of a line is held until its end comes, for a limited time and size.
 */
final class WholeLines<S> {
  static final int MAX_HELD_BYTES = 1 << 20;
  static final long MAX_HELD_NS = TimeUnit.SECONDS.toNanos(1);

  /** Gets each source's bytes unchanged and in order. */
  interface Sink<S> {
    void write(S source, byte[] bytes);
  }

  private record Held(ByteArrayOutputStream bytes, long sinceNs) {}

  private final Sink<S> sink;
  private final LongSupplier clockNs;
  private final Map<S, Held> held = new LinkedHashMap<>();

  WholeLines(Sink<S> sink, LongSupplier clockNs) {
    this.sink = sink;
    this.clockNs = clockNs;
  }

  void write(S source, byte[] bytes) {
    int whole = bytes.length;
    while (whole > 0 && bytes[whole - 1] != '\n') {
      whole--;
    }
    if (whole > 0) {
      release(source);
      sink.write(source, Arrays.copyOf(bytes, whole));
    }
    if (whole < bytes.length) {
      Held line =
          held.computeIfAbsent(
              source, absent -> new Held(new ByteArrayOutputStream(), clockNs.getAsLong()));
      line.bytes().write(bytes, whole, bytes.length - whole);
      if (line.bytes().size() > MAX_HELD_BYTES) {
        release(source);
      }
    }
  }

  boolean isHolding() {
    return !held.isEmpty();
  }

  /** Lets a prompt or a progress bar show. */
  void releaseOld() {
    for (Map.Entry<S, Held> line : new LinkedHashMap<>(held).entrySet()) {
      if (clockNs.getAsLong() - line.getValue().sinceNs() >= MAX_HELD_NS) {
        release(line.getKey());
      }
    }
  }

  void releaseAll() {
    for (S source : List.copyOf(held.keySet())) {
      release(source);
    }
  }

  private void release(S source) {
    Held line = held.remove(source);
    if (line != null) {
      sink.write(source, line.bytes().toByteArray());
    }
  }
}
