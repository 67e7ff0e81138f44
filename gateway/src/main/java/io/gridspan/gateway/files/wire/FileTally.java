package io.gridspan.gateway.files.wire;

import io.gridspan.core.job.FileStats;
import io.gridspan.core.job.IoMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Counts what crosses links for each file. Safe for several threads. */
public final class FileTally {
  private static final int MAX_FILES = 10_000;

  private record Key(String path, String home, IoMode mode) {}

  private final Map<Key, Entry> entries = new LinkedHashMap<>();

  /** Files beyond the limit share the path "...". */
  public synchronized Entry of(String path, String home, IoMode mode) {
    Key key = new Key(path, home, mode);
    boolean hasRoom = entries.size() < MAX_FILES || entries.containsKey(key);
    return entries.computeIfAbsent(hasRoom ? key : new Key("...", home, mode), Entry::new);
  }

  public synchronized List<FileStats> stats() {
    return entries.values().stream().map(Entry::stats).toList();
  }

  /** One file in one mode. */
  public static final class Entry {
    private final Key key;
    private long read;
    private long written;
    private long pieces;

    private Entry(Key key) {
      this.key = key;
    }

    public synchronized void onRead(long bytes) {
      read += bytes;
    }

    public synchronized void onWritten(Runs runs) {
      written += runs.bytes();
      pieces += runs.pieces();
    }

    private synchronized FileStats stats() {
      return new FileStats(key.path(), key.home(), key.mode(), read, written, pieces);
    }
  }
}
