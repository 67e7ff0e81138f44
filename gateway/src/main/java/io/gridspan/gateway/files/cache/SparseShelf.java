package io.gridspan.gateway.files.cache;

import io.gridspan.gateway.files.wire.Extents;
import io.gridspan.gateway.files.wire.PackedIo;
import java.io.IOException;
import java.nio.file.Path;

/** Keeps every byte at the offset that it has at the home. */
final class SparseShelf extends Shelf {
  SparseShelf(Path folder) {
    super(folder);
  }

  @Override
  void put(long page, Extents extents, byte[] data) throws IOException {
    if (PackedIo.isDense(extents)) {
      Extents span = extents.span();
      byte[] whole = new byte[span.bytes()];
      extents.copy(data, 0, span, whole, 0);
      put(page, span, whole);
      return;
    }
    for (int stretch = 0, at = 0; stretch < extents.count(); at += extents.length(stretch++)) {
      long offset = page * Extents.PAGE_BYTES + extents.start(stretch);
      PackedIo.write(file(), offset, data, at, extents.length(stretch));
    }
  }

  @Override
  byte[] get(long page, Extents extents) throws IOException {
    byte[] data = new byte[extents.bytes()];
    PackedIo.read(file(), page, extents, data, 0);
    return data;
  }

  @Override
  void remove(long page) {
    // Its place is its own, and waits for its return.
  }
}
