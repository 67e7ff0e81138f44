package io.gridspan.gateway.files.cache;

import io.gridspan.gateway.files.wire.Runs;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a copying mode fetches before it is read: for each rank, the parts that its view shows. */
final class Plans {
  /** Beyond this many runs, parts are fetched when they are read. */
  private static final int MAX_RUNS = 500_000;

  private static final int MAX_STEP_PIECES = 4096;

  private record Part(Runs.Cursor rest, int runs) {}

  /** The rank whose turn is next comes first. */
  private final Map<Integer, ArrayDeque<Part>> byRank = new LinkedHashMap<>();

  private int runs;

  void add(int rank, Runs more) {
    if (more.count() > 0 && runs + more.count() <= MAX_RUNS) {
      runs += more.count();
      byRank
          .computeIfAbsent(rank, unused -> new ArrayDeque<>())
          .add(new Part(more.cursor(), more.count()));
    }
  }

  void remove(int rank) {
    ArrayDeque<Part> parts = byRank.remove(rank);
    runs -= parts == null ? 0 : parts.stream().mapToInt(Part::runs).sum();
  }

  void clear() {
    byRank.clear();
    runs = 0;
  }

  int ranks() {
    return byRank.size();
  }

  /** A frame's worth of the next rank's parts. There must be a rank. */
  Runs next() {
    Map.Entry<Integer, ArrayDeque<Part>> first = byRank.entrySet().iterator().next();
    ArrayDeque<Part> parts = first.getValue();
    Runs.Cursor rest = parts.element().rest();
    Runs step = new Runs();
    for (int pieces = 0; rest.hasMore() && !step.isFull() && pieces < MAX_STEP_PIECES; pieces++) {
      long length = Math.min(rest.length(), Runs.MAX_DATA_BYTES - step.bytes());
      step.add(rest.offset(), length);
      rest.skip(length);
    }
    if (!rest.hasMore()) {
      runs -= parts.remove().runs();
    }
    byRank.remove(first.getKey());
    if (!parts.isEmpty()) {
      byRank.put(first.getKey(), parts);
    }
    return step;
  }
}
