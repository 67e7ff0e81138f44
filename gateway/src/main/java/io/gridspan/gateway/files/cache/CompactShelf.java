package io.gridspan.gateway.files.cache;

import io.gridspan.gateway.files.wire.Extents;
import io.gridspan.gateway.files.wire.PackedIo;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/** Keeps each page's packed bytes in a slot of just their size, and fills freed slots again. */
final class CompactShelf extends Shelf {
  /** A smaller remainder stays with its slot. */
  private static final int LEAST_FREE_BYTES = 4096;

  private record Slot(long offset, int bytes) {}

  private final Map<Long, Slot> slots = new HashMap<>();
  private final TreeSet<Slot> free =
      new TreeSet<>(Comparator.comparingInt(Slot::bytes).thenComparingLong(Slot::offset));
  private long end;

  CompactShelf(Path folder) {
    super(folder);
  }

  @Override
  void put(long page, Extents extents, byte[] data) throws IOException {
    remove(page);
    Slot slot = take(data.length);
    slots.put(page, slot);
    PackedIo.write(file(), slot.offset(), data, 0, data.length);
  }

  @Override
  byte[] get(long page, Extents extents) throws IOException {
    byte[] data = new byte[extents.bytes()];
    PackedIo.read(file(), Objects.requireNonNull(slots.get(page)).offset(), data, 0, data.length);
    return data;
  }

  @Override
  void remove(long page) {
    Slot slot = slots.remove(page);
    if (slots.isEmpty()) {
      free.clear();
      end = 0;
    } else if (slot != null) {
      free.add(slot);
    }
  }

  private Slot take(int bytes) {
    Slot best = free.ceiling(new Slot(0, bytes));
    if (best == null) {
      end += bytes;
      return new Slot(end - bytes, bytes);
    }
    free.remove(best);
    if (best.bytes() - bytes < LEAST_FREE_BYTES) {
      return best;
    }
    free.add(new Slot(best.offset() + bytes, best.bytes() - bytes));
    return new Slot(best.offset(), bytes);
  }
}
