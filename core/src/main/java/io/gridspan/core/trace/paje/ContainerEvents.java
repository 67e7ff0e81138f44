package io.gridspan.core.trace.paje;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.spill.Cursor;
import io.gridspan.core.trace.text.Flaw;
import io.gridspan.core.trace.text.Nesting;
import java.io.IOException;

/** A container's records in the index, as events. */
final class ContainerEvents implements Events {
  private final String file;
  private final Index index;
  private final Cursor entry;
  private final Nesting nesting = new Nesting();
  private Kind kind = Kind.OTHER;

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
    // States of different types may be far apart in the file, and yet open at the same time.
    try {
      if (kind == Kind.ENTER) {
        nesting.enter(region(), time());
      } else if (kind == Kind.LEAVE) {
        nesting.leave(region(), entered());
      }
    } catch (Flaw flaw) {
      throw BadTrace.atLine(file, Entries.line(entry), flaw.problem());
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
