package io.gridspan.portal.analysis;

import io.gridspan.core.Texts;
import io.gridspan.core.trace.index.MachineEvent;
import io.gridspan.core.trace.index.TraceIndex;
import io.gridspan.portal.common.Paging;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Some of a region's machine-wide events.
 *
 * @param total in the window, if one was asked for
 */
record EventPage(RegionView region, long total, List<EventLine> items) {
  private static final int DEFAULT_LIMIT = 50;

  /**
   * @param calls one for each timeline that takes part
   * @param ranks written like 0-3,8
   */
  record EventLine(
      int region, int k, long number, double from, double to, int calls, String ranks) {
    static EventLine of(MachineEvent event, int k) {
      String ranks = Objects.toString(event.ranks(), "");
      return new EventLine(
          event.region(), k, event.number(), event.from(), event.to(), event.calls(), ranks);
    }
  }

  /** A window has the events that reach into it. */
  record EventRange(
      @Nullable Double from, @Nullable Double to, @Nullable Long offset, @Nullable Integer limit) {}

  static EventPage of(TraceIndex index, int region, int k, EventRange range) {
    long offset = Objects.requireNonNullElse(range.offset(), 0L);
    int limit = Objects.requireNonNullElse(range.limit(), DEFAULT_LIMIT);
    Texts.require(offset >= 0, "the offset must not be negative");
    Texts.number(limit, "the limit", 1, Paging.MAX_LIMIT);
    double from = Objects.requireNonNullElse(range.from(), 0.0);
    double to = Objects.requireNonNullElse(range.to(), Double.POSITIVE_INFINITY);
    Texts.require(from <= to, "the window must end after it starts");
    MachineEvent.Page page =
        from <= 0 && to >= index.summary().seconds()
            ? index.machineEvents(region, k, offset, limit)
            : within(index.machineEvents(region, k), from, to, offset, limit);
    return new EventPage(
        RegionView.of(index, region),
        page.total(),
        page.events().stream().map(event -> EventLine.of(event, k)).toList());
  }

  private static MachineEvent.Page within(
      Iterator<MachineEvent> all, double from, double to, long offset, int limit) {
    List<MachineEvent> wanted = new ArrayList<>();
    long total = 0;
    while (all.hasNext()) {
      MachineEvent event = all.next();
      if (event.from() > to) {
        break;
      }
      if (event.to() >= from && total++ >= offset && wanted.size() < limit) {
        wanted.add(event);
      }
    }
    return new MachineEvent.Page(wanted, total);
  }
}
