package io.gridspan.gateway.files.cache;

import io.gridspan.gateway.files.wire.Extents;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.Runs;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Answers reads from a file's pages, and fetches what those lack, each byte once for all ranks. */
final class Reads {
  /** A part of a read that waits for its page. */
  record Waiter(Reading reading, Runs.Segment segment) {}

  /** A rank's read. */
  static final class Reading {
    private final byte[] data;
    private final Consumer<FileMessage> reply;
    private int missing;

    private Reading(int bytes, Consumer<FileMessage> reply) {
      this.data = new byte[bytes];
      this.reply = reply;
      missing = bytes;
    }

    private void onCopied(int bytes) {
      missing -= bytes;
      if (missing == 0) {
        reply.accept(new FileMessage(Op.DATA).data(data));
      }
    }

    private void fail(Fault fault) {
      if (missing > 0) {
        missing = -1;
        reply.accept(FileMessage.failure(fault));
      }
    }
  }

  private final Pages pages;
  private final Home home;

  /** What is yet to be asked for. It waits for the end of the turn, so that ranks' pieces merge. */
  private final Map<Page, Extents> wanted = new LinkedHashMap<>();

  private int element;
  private int fetches;

  Reads(Pages pages, Home home) {
    this.pages = pages;
    this.home = home;
  }

  /** The runs lie within the file. */
  void read(Runs runs, int element, Consumer<FileMessage> reply) {
    this.element = element;
    Reading reading = new Reading((int) runs.bytes(), reply);
    if (runs.bytes() == 0) {
      reading.onCopied(0);
    }
    for (Runs.Segment segment : runs.segments()) {
      serve(pages.get(segment.page()), new Waiter(reading, segment));
    }
  }

  void fetchAhead(Runs runs) {
    for (Runs.Segment segment : runs.segments()) {
      Page page = pages.get(segment.page());
      want(page, segment.extents().minus(page.valid()));
    }
  }

  /** Asks the home for all that is wanted. */
  void ask() {
    Batch batch = new Batch(this::fetch);
    wanted.forEach((page, extents) -> batch.add(page.index, extents));
    wanted.clear();
    batch.flush();
  }

  boolean isIdle() {
    return fetches == 0 && wanted.isEmpty();
  }

  private void serve(Page page, Waiter waiter) {
    Extents extents = waiter.segment().extents();
    Extents lacking = extents.minus(page.valid());
    if (!lacking.isEmpty()) {
      page.waiters.add(waiter);
      want(page, lacking);
      return;
    }
    try {
      page.read(extents, waiter.reading().data, waiter.segment().at());
      waiter.reading().onCopied(extents.bytes());
    } catch (IOException e) {
      waiter.reading().fail(Fault.about("this site's copy of " + home.path(), e));
    }
  }

  private void want(Page page, Extents lacking) {
    Extents news = lacking.minus(page.asked);
    if (!news.isEmpty()) {
      page.asked = page.asked.union(news);
      wanted.merge(page, news, Extents::union);
    }
  }

  private void fetch(Runs runs) {
    fetches++;
    FileMessage request = new FileMessage(Op.READ).file(home.file()).element(element).runs(runs);
    home.uplink().ask(request, reply -> onFetched(runs, reply));
  }

  private void onFetched(Runs runs, FileMessage reply) {
    fetches--;
    for (Runs.Segment segment : runs.segments()) {
      Page page = pages.get(segment.page());
      List<Waiter> waiters = List.copyOf(page.waiters);
      page.waiters.clear();
      page.asked = page.asked.minus(segment.extents());
      try {
        if (reply.isFailure()) {
          throw reply.fault();
        }
        page.fill(segment.extents(), reply.data(), segment.at());
        home.tally().onRead(segment.extents().bytes());
        waiters.forEach(waiter -> serve(page, waiter));
      } catch (IOException e) {
        Fault fault = e instanceof Fault known ? known : Fault.about(home.path(), e);
        waiters.forEach(waiter -> waiter.reading().fail(fault));
      }
    }
  }
}
