package io.gridspan.gateway.files.cache;

import io.gridspan.gateway.files.wire.Extents;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.Runs;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Takes the ranks' writes into a file's pages and sends them home. A page that is not full waits a
 * little, so that the pieces of the site's ranks cross the link as one.
 */
final class WriteBehind {
  private static final long LINGER_NS = 1_000_000_000;

  /** What a dirty page counts for, beside its bytes. */
  private static final int PAGE_WEIGHT = 512;

  private record Since(long order, long nanos) {}

  private record Sequel(long order, Runnable action) {}

  private final Pages pages;
  private final Home home;
  private final Consumer<Fault> onLoss;
  private final Map<Page, Since> dirty = new LinkedHashMap<>();
  private final Set<Page> full = new LinkedHashSet<>();
  private final ArrayDeque<Sequel> sequels = new ArrayDeque<>();
  private final ArrayDeque<Runnable> heldBack = new ArrayDeque<>();
  private long order;
  private long weight;
  private int stores;
  private long end;
  private int element;

  WriteBehind(Pages pages, Home home, Consumer<Fault> onLoss) {
    this.pages = pages;
    this.home = home;
    this.onLoss = onLoss;
  }

  /** The writer hears when it may go on. */
  void write(FileMessage request, long nowNs, Runnable goOn) {
    element = request.element();
    for (Runs.Segment segment : request.runs().segments()) {
      Page page = pages.get(segment.page());
      try {
        page.write(segment.extents(), request.data(), segment.at());
      } catch (IOException e) {
        onLoss.accept(Fault.about("this site's copy of " + home.path(), e));
        continue;
      }
      if (page.dirty.isEmpty()) {
        dirty.put(page, new Since(++order, nowNs));
        weight += PAGE_WEIGHT;
      }
      weight -= page.dirty.bytes();
      page.dirty = page.dirty.union(segment.extents());
      weight += page.dirty.bytes();
      if (page.dirty.bytes() == Extents.PAGE_BYTES) {
        full.add(page);
      }
      Extents span = segment.extents().span();
      end = Math.max(end, page.index * Extents.PAGE_BYTES + span.start(0) + span.bytes());
    }
    heldBack.add(goOn);
  }

  /** Runs the action once all that has been written so far is on its way. */
  void afterSending(Runnable action) {
    sequels.add(new Sequel(order, action));
  }

  /** The end of the writes that the home may not know of yet, or 0. */
  long unconfirmedEnd() {
    return end;
  }

  boolean isIdle() {
    return dirty.isEmpty() && stores == 0 && sequels.isEmpty() && heldBack.isEmpty();
  }

  void advance(long nowNs) {
    Batch batch = new Batch(this::store);
    while (home.uplink().hasRoom() && !dirty.isEmpty()) {
      Map.Entry<Page, Since> oldest = dirty.entrySet().iterator().next();
      boolean isDue =
          (!sequels.isEmpty() && oldest.getValue().order() <= sequels.getLast().order())
              || nowNs - oldest.getValue().nanos() > LINGER_NS;
      Iterator<Page> ready = full.iterator();
      if (!isDue && ready.hasNext()) {
        send(ready.next(), batch);
      } else if (isDue || weight > pages.memory.limit / 8 || pages.memory.isOverfull()) {
        send(oldest.getKey(), batch);
      } else {
        break;
      }
    }
    batch.flush();
    while (!sequels.isEmpty()
        && (dirty.isEmpty() || dirty.values().iterator().next().order() > sequels.peek().order())) {
      sequels.remove().action().run();
    }
    while (!heldBack.isEmpty() && (dirty.isEmpty() || hasRoom())) {
      heldBack.remove().run();
    }
  }

  private boolean hasRoom() {
    return !pages.memory.isOverfull() && (pages.canShelve() || weight < pages.memory.limit / 4);
  }

  private void send(Page page, Batch batch) {
    Extents extents = page.dirty;
    dirty.remove(page);
    full.remove(page);
    weight -= PAGE_WEIGHT + extents.bytes();
    page.dirty = Extents.NONE;
    batch.add(page.index, extents);
  }

  private void store(Runs runs) {
    byte[] data = new byte[(int) runs.bytes()];
    List<Runs.Segment> segments = runs.segments();
    try {
      for (Runs.Segment segment : segments) {
        pages.get(segment.page()).read(segment.extents(), data, segment.at());
      }
    } catch (IOException e) {
      onLoss.accept(Fault.about("this site's copy of " + home.path(), e));
      return;
    }
    segments.forEach(segment -> pages.get(segment.page()).sent.add(segment.extents()));
    stores++;
    home.tally().onWritten(runs);
    home.uplink()
        .ask(
            new FileMessage(Op.WRITE).file(home.file()).element(element).runs(runs).data(data),
            reply -> onStored(segments, reply));
  }

  private void onStored(List<Runs.Segment> segments, FileMessage reply) {
    segments.forEach(segment -> pages.get(segment.page()).sent.remove(segment.extents()));
    if (--stores == 0 && dirty.isEmpty()) {
      end = 0;
    }
    if (reply.isFailure()) {
      onLoss.accept(reply.fault());
    }
  }
}
