package io.gridspan.gateway.files.cache;

import io.gridspan.gateway.files.wire.Extents;
import io.gridspan.gateway.files.wire.Runs;
import java.util.function.Consumer;

/** Gathers the extents of many pages into runs that fill a frame each. */
final class Batch {
  private final Consumer<Runs> frames;
  private Runs runs = new Runs();

  Batch(Consumer<Runs> frames) {
    this.frames = frames;
  }

  void add(long page, Extents extents) {
    for (int stretch = 0; stretch < extents.count(); stretch++) {
      long offset = page * Extents.PAGE_BYTES + extents.start(stretch);
      for (long end = offset + extents.length(stretch); offset < end; ) {
        long length = Math.min(end - offset, Runs.MAX_DATA_BYTES - runs.bytes());
        runs.add(offset, length);
        offset += length;
        if (runs.isFull()) {
          flush();
        }
      }
    }
  }

  void flush() {
    if (runs.bytes() > 0) {
      Runs full = runs;
      runs = new Runs();
      frames.accept(full);
    }
  }
}
