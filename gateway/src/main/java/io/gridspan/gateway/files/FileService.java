package io.gridspan.gateway.files;

import io.gridspan.core.Daemons;
import io.gridspan.core.FileErrors;
import io.gridspan.core.job.FileStats;
import io.gridspan.core.job.Outcome;
import io.gridspan.core.job.Sites;
import io.gridspan.gateway.files.staging.Courier;
import io.gridspan.gateway.files.staging.Snapshot;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.FileTally;
import io.gridspan.gateway.wire.FrameSink;
import io.gridspan.gateway.wire.Frames;
import io.gridspan.gateway.wire.ProtocolException;
import io.gridspan.gateway.wire.Router;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * A gateway's end of the file channel. Disks block, so it works on a thread of its own, which
 * starts with the first request. Its methods may be called from any thread.
 */
public final class FileService implements FrameSink {
  /** Several times what the ranks' and the other sites' windows allow. */
  private static final long MAX_QUEUED_BYTES = 256 << 20;

  private static final int TASKS_PER_TURN = 32;
  private static final long TURN_NS = 200_000_000;
  private static final long CLOSING_MS = 2000;

  /** What the service needs of its gateway. The router may be used on the network's thread only. */
  public record Wiring(
      Router router, Executor network, Consumer<Outcome> failure, Consumer<String> log) {}

  private final FileSettings settings;
  private final Sites sites;
  private final int self;
  private final Wiring wiring;
  private final FileTally tally = new FileTally();
  private final BlockingQueue<Consumer<Desk>> tasks = new LinkedBlockingQueue<>();
  private final ConcurrentLinkedQueue<ByteBuf> outgoing = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean isForwardingDue = new AtomicBoolean();
  private final AtomicLong queuedBytes = new AtomicLong();
  private final AtomicBoolean isStarted = new AtomicBoolean();
  private final Thread thread = Daemons.create("files", this::work);
  private final ExecutorService disk =
      Executors.newSingleThreadExecutor(task -> Daemons.create("files", task));
  private volatile boolean isClosed;

  public FileService(FileSettings settings, Sites sites, int self, Wiring wiring) {
    this.settings = settings;
    this.sites = sites;
    this.self = self;
    this.wiring = wiring;
  }

  @Override
  public void onFrame(ByteBuf buffer, int index, int size) {
    int source = Frames.source(buffer, index);
    FileMessage message = FileMessage.decode(buffer, index, size);
    if (queuedBytes.addAndGet(size) > MAX_QUEUED_BYTES) {
      throw new ProtocolException("more file requests than flow control allows");
    }
    submit(
        desk -> {
          queuedBytes.addAndGet(-size);
          desk.onMessage(source, message);
        });
  }

  /** For staging, once the link to the home is up. Its replies come on the service's thread. */
  public Courier courier() {
    return new Courier(
        request -> {
          CompletableFuture<FileMessage> reply = new CompletableFuture<>();
          submit(desk -> desk.uplink(settings.home()).ask(request, reply::complete));
          return reply;
        },
        sites.name(settings.home()),
        settings.directory());
  }

  /** At the home, once its ranks have ended: results may now take their places. */
  public void admitResults(Snapshot before) {
    submit(desk -> desk.reception().admit(before));
  }

  /** Also when a site comes back. */
  public void onLinkUp(int site) {
    // This alone is no reason to start the thread.
    tasks.add(desk -> desk.onLinkUp(site));
  }

  /** For a site whose loss does not end this one. Requests to it fail from now on. */
  public void onSiteGone(int site) {
    tasks.add(desk -> desk.onSiteGone(site));
  }

  /** The site will not come back as it is, unlike one whose link merely breaks. */
  public void onSiteLeaving(int site) {
    tasks.add(desk -> desk.globals().onSiteLeaving(site));
  }

  /** The site's ranks have ended, and it will not be started again. */
  public void onSiteFinished(int site) {
    tasks.add(desk -> desk.globals().onSiteFinished(site));
  }

  /** For a linked site that has options of its own, and whose ranks did not wait for this one. */
  public void warnOfNamesSharedWith(int site) {
    if (!settings.published().entries().isEmpty()) {
      submit(desk -> desk.globals().warnOfNamesSharedWith(site));
    }
  }

  /**
   * For a site that may end before the others, once its own ranks have ended. The result completes
   * when no other site can need the files that this one publishes.
   */
  public CompletableFuture<Void> afterRanks() {
    CompletableFuture<Void> unneeded = new CompletableFuture<>();
    submit(desk -> desk.afterRanks(() -> unneeded.complete(null)));
    return unneeded;
  }

  public List<FileStats> stats() {
    return tally.stats();
  }

  /** Waits a little for files that are to be deleted. */
  public void close() {
    isClosed = true;
    tasks.add(desk -> {});
    try {
      thread.join(CLOSING_MS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    disk.shutdown();
  }

  private void submit(Consumer<Desk> task) {
    tasks.add(task);
    if (!isStarted.getAndSet(true)) {
      thread.start();
    }
  }

  private void work() {
    try {
      Desk desk = new Desk(settings, sites, self, new Office(), tally);
      try {
        serve(desk);
      } finally {
        desk.close();
      }
    } catch (IOException e) {
      fail("cannot serve files from " + settings.directory() + ": " + FileErrors.describe(e));
    } catch (ProtocolException e) {
      fail("its file service got " + e.getMessage());
    } catch (InterruptedException | RuntimeException | OutOfMemoryError e) {
      fail("its file service failed: " + e);
    }
  }

  private void serve(Desk desk) throws InterruptedException {
    List<Consumer<Desk>> turn = new ArrayList<>();
    for (long restNs = TURN_NS; !isClosed; restNs = desk.advance(TURN_NS)) {
      Consumer<Desk> first = tasks.poll(restNs, TimeUnit.NANOSECONDS);
      if (first != null) {
        turn.add(first);
        tasks.drainTo(turn, TASKS_PER_TURN);
        turn.forEach(task -> task.accept(desk));
        turn.clear();
      }
    }
  }

  private void fail(String cause) {
    if (!isClosed) {
      wiring.failure().accept(Outcome.failure("site " + sites.name(self) + ": " + cause));
    }
  }

  private void forward() {
    isForwardingDue.set(false);
    try {
      for (ByteBuf frame; (frame = outgoing.poll()) != null; ) {
        try {
          wiring.router().forward(frame, frame.readerIndex(), frame.readableBytes());
        } finally {
          frame.release();
        }
      }
    } catch (ProtocolException e) {
      fail("its file service sent " + e.getMessage());
    }
    wiring.router().flush();
  }

  private final class Office implements Desk.Office {
    private final int endpoint = wiring.router().endpoints().range(self).first();

    @Override
    public void send(int destination, FileMessage message) {
      outgoing.add(message.encode(ByteBufAllocator.DEFAULT, endpoint, destination));
      try {
        if (!isForwardingDue.getAndSet(true)) {
          wiring.network().execute(FileService.this::forward);
        }
      } catch (RejectedExecutionException jobIsOver) {
        isClosed = true;
      }
    }

    @Override
    public void say(String line) {
      wiring.log().accept(line);
    }

    @Override
    public Executor disk() {
      return disk;
    }

    @Override
    public Executor own() {
      return task -> tasks.add(desk -> task.run());
    }
  }
}
