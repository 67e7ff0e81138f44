package io.gridspan.gateway.files.cache;

import io.gridspan.gateway.files.wire.Extents;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What this site knows of one page of a file. */
final class Page {
  private static final int OVERHEAD_BYTES = 400;

  final Pages pages;
  final long index;

  /** Written here and not yet sent. */
  Extents dirty = Extents.NONE;

  /** Sent and not yet confirmed. */
  final List<Extents> sent = new ArrayList<>(0);

  /** On its way from the home, or about to be asked for. */
  Extents asked = Extents.NONE;

  final List<Reads.Waiter> waiters = new ArrayList<>(0);

  /** What its {@link Memory} counts for it. */
  long charged;

  private Extents valid = Extents.NONE;

  /** Packed; null while it is on the shelf alone. */
  private byte @Nullable [] data = {};

  private boolean isShelved;

  Page(Pages pages, long index) {
    this.pages = pages;
    this.index = index;
  }

  Extents valid() {
    return valid;
  }

  /** Written here, and perhaps not at the home yet. */
  Extents unconfirmed() {
    return sent.stream().reduce(dirty, Extents::union);
  }

  boolean isIdle() {
    return dirty.isEmpty() && sent.isEmpty() && asked.isEmpty() && waiters.isEmpty();
  }

  boolean hasDataInMemory() {
    return data != null && data.length > 0;
  }

  long cost() {
    return OVERHEAD_BYTES + 8L * (valid.count() + dirty.count()) + (data == null ? 0 : data.length);
  }

  void read(Extents extents, byte[] to, int at) throws IOException {
    valid.copy(data(), 0, extents, to, at);
  }

  /** Takes bytes that are newer than those it has. */
  void write(Extents extents, byte[] from, int at) throws IOException {
    Extents shape = valid.union(extents);
    extents.copy(from, at, shape, reshape(shape), 0);
    changed();
  }

  /** Takes those of the bytes that it lacks. */
  void fill(Extents extents, byte[] from, int at) throws IOException {
    Extents lacking = extents.minus(valid);
    if (lacking.equals(extents)) {
      write(extents, from, at);
    } else if (!lacking.isEmpty()) {
      byte[] some = new byte[lacking.bytes()];
      extents.copy(from, at, lacking, some, 0);
      write(lacking, some, 0);
    }
  }

  /** Forgets all that another site may have changed. */
  void forgetConfirmed() throws IOException {
    reshape(valid.intersection(unconfirmed()));
    changed();
  }

  void moveTo(Shelf shelf) throws IOException {
    if (!isShelved) {
      shelf.put(index, valid, data());
      isShelved = true;
    }
    data = null;
  }

  private byte[] reshape(Extents shape) throws IOException {
    if (shape.equals(valid)) {
      return data();
    }
    byte[] reshaped = new byte[shape.bytes()];
    if (!shape.isEmpty()) {
      read(shape, reshaped, 0);
    }
    valid = shape;
    data = reshaped;
    return reshaped;
  }

  private byte[] data() throws IOException {
    byte[] known = data == null ? pages.shelf().get(index, valid) : data;
    data = known;
    pages.memory.onUsed(this);
    return known;
  }

  private void changed() {
    isShelved = false;
    pages.memory.onUsed(this);
  }
}
