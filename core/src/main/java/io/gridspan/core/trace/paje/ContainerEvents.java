package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.spill.Cursor;
import java.io.IOException;

/** A container's records in the index, as events. */
final class ContainerEvents implements Events {
  private final String file;
  private final Index index;
  private final Cursor entry;
  private Kind kind = Kind.OTHER;
  private int depth;

  ContainerEvents(String file, Index index, int timeline) {
    this.file = file;
    this.index = index;
    this.entry = index.entries.group(index.timelines.containerOf[timeline]);
  }

  @Override
  public boolean next() throws IOException {
    if (!entry.next()) {
      return false;
    }
    kind =
        switch (Entries.kind(entry)) {
          case Entries.ENTER -> Kind.ENTER;
          case Entries.LEAVE -> Kind.LEAVE;
          case Entries.SEND -> Kind.SEND;
          case Entries.RECEIVE -> Kind.RECEIVE;
          default -> Kind.OTHER;
        };
    depth += kind == Kind.ENTER ? 1 : kind == Kind.LEAVE ? -1 : 0;
    // States of different types may be far apart in the file, and yet open at the same time.
    if (depth > Limits.DEPTH) {
      throw BadTrace.atLine(
          file,
          Entries.line(entry),
          "more than " + Limits.DEPTH + " states are open in one container, which is the limit");
    }
    return true;
  }

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public long time() {
    return Entries.tick(entry, index.clock);
  }

  @Override
  public int region() {
    return Entries.region(entry);
  }

  @Override
  public long entered() {
    return kind == Kind.LEAVE ? Entries.entered(entry, index.clock) : 0;
  }

  @Override
  public int peer() {
    return isMessage() ? index.timelines.timelineOf[Entries.peer(entry)] : -1;
  }

  @Override
  public long bytes() {
    return isMessage() ? Entries.bytes(entry) : 0;
  }

  @Override
  public long channel() {
    return isMessage() ? Entries.channel(entry) : 0;
  }

  private boolean isMessage() {
    return kind == Kind.SEND || kind == Kind.RECEIVE;
  }

  @Override
  public void close() {}
}
