package io.gridspan.core.trace.testing;

import io.gridspan.core.trace.Events;
import java.util.List;

/** A cursor over events that a test has made. */
public final class ListedEvents implements Events {
  public record Event(
      Kind kind, long time, int region, long entered, int peer, long bytes, long channel) {
    public Event(Kind kind, long time, int region, long entered, int peer, long bytes) {
      this(kind, time, region, entered, peer, bytes, 0);
    }
  }

  private final List<Event> events;
  private int at = -1;

  public ListedEvents(List<Event> events) {
    this.events = events;
  }

  @Override
  public boolean next() {
    return ++at < events.size();
  }

  @Override
  public Kind kind() {
    return events.get(at).kind();
  }

  @Override
  public long time() {
    return events.get(at).time();
  }

  @Override
  public int region() {
    return events.get(at).region();
  }

  @Override
  public long entered() {
    return events.get(at).entered();
  }

  @Override
  public int peer() {
    return events.get(at).peer();
  }

  @Override
  public long bytes() {
    return events.get(at).bytes();
  }

  @Override
  public long channel() {
    return events.get(at).channel();
  }

  @Override
  public void close() {}
}
