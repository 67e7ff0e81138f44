package io.gridspan.gateway.record;

import io.gridspan.gateway.archive.Note;
import io.gridspan.gateway.archive.Spool;
import io.gridspan.gateway.net.Timer;
import io.gridspan.gateway.rank.RecordingLine;
import io.gridspan.gateway.wire.Endpoints;
import io.gridspan.gateway.wire.ProtocolException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Takes the records of one site's keepers, no faster than the home site stores them. */
final class Keepers implements RecordingLine.Acceptor {
  /** A keeper takes about a second to end its rank. */
  private static final int PATIENCE_SECONDS = 10;

  private static final int ALL_WINDOWS_BYTES = 16 << 20;
  private static final int MIN_WINDOW_BYTES = 1 << 20;

  /** The way to the home site's spool. */
  interface Outlet {
    void put(int stream, byte[] bytes);
  }

  private final int site;
  private final Endpoints.Range ranks;
  private final Timer timer;
  private final Outlet outlet;
  private final long windowBytes;
  private final Stall stall;
  private final List<Stream> streams = new ArrayList<>();
  private final Set<Long> clocks = new HashSet<>();
  private final CompletableFuture<Void> drained = new CompletableFuture<>();
  private long unstoredBytes;
  private int ended;
  private boolean paused;
  private boolean enough;
  private boolean finishing;
  private boolean closing;

  Keepers(Endpoints endpoints, int site, Timer timer, Outlet outlet) {
    this.site = site;
    this.ranks = endpoints.range(site);
    this.timer = timer;
    this.outlet = outlet;
    windowBytes = Math.max(MIN_WINDOW_BYTES, ALL_WINDOWS_BYTES / endpoints.ranges().size());
    stall = new Stall(timer, PATIENCE_SECONDS);
    drained.thenRun(() -> streams.forEach(stream -> stream.line.close()));
    timer.after(Stall.SECOND, this::onSecond);
  }

  @Override
  public RecordingLine.Listener accept(RecordingLine line, int rank, long clock, String host) {
    Stream stream = new Stream(line, ranks.first() + streams.size(), 31 * clock + host.hashCode());
    if (closing || streams.size() == ranks.count()) {
      stream.hasEnded = true;
      line.close();
      return stream;
    }
    streams.add(stream);
    note(new Note.Opened(stream.number, rank < 0 ? -1 : ranks.first() + rank, stream.clock, host));
    line.setReading(!paused);
    if (enough) {
      line.sayEnough();
    } else if (clocks.add(stream.clock)) {
      stream.sounding.run(Sounding.FIRST_ROUNDS);
    }
    return stream;
  }

  void onStored(int bytes) {
    unstoredBytes -= bytes;
    regulate();
  }

  /** The ranks go on unrecorded. */
  void onEnough() {
    if (!enough) {
      enough = true;
      streams.forEach(stream -> stream.line.sayEnough());
      regulate();
    }
  }

  /** Completes when the last records have been put out. */
  CompletableFuture<Void> finish() {
    finishing = true;
    stall.watch(drained, () -> paused);
    closeIfAllEnded();
    return drained;
  }

  private void put(int stream, byte[] bytes) {
    if (!enough && !drained.isDone()) {
      unstoredBytes += bytes.length;
      outlet.put(stream, bytes);
      regulate();
    }
  }

  private void note(Note note) {
    put(Spool.NOTES, note.encode());
  }

  private void regulate() {
    boolean full = !enough && unstoredBytes > (paused ? windowBytes / 2 : windowBytes);
    if (full != paused) {
      paused = full;
      streams.forEach(stream -> stream.line.setReading(!full));
    }
  }

  private void onSecond() {
    if (!closing && !enough) {
      soundClocks();
      timer.after(Stall.SECOND, this::onSecond);
    }
  }

  /** Keepers on one node share a clock, and one of them answers for it. */
  private CompletableFuture<Void> soundClocks() {
    Set<Long> asked = new HashSet<>();
    return CompletableFuture.allOf(
        streams.stream()
            .filter(stream -> !stream.isClosed && asked.add(stream.clock))
            .map(stream -> stream.sounding.run(Sounding.ROUNDS))
            .toArray(CompletableFuture<?>[]::new));
  }

  private void closeIfAllEnded() {
    if (!closing && ended == (finishing ? streams.size() : ranks.count())) {
      closing = true;
      soundClocks().thenRun(() -> drained.complete(null));
    }
  }

  private final class Stream implements RecordingLine.Listener {
    final RecordingLine line;
    final int number;
    final long clock;
    final Sounding sounding;
    boolean hasLead;
    boolean hasEnded;
    boolean isClosed;

    Stream(RecordingLine line, int number, long clock) {
      this.line = line;
      this.number = number;
      this.clock = clock;
      sounding = new Sounding(line::askTime, trip -> note(new Note.NodeClock(site, clock, trip)));
    }

    @Override
    public void onRecords(byte[] bytes) {
      requireOpen();
      stall.onProgress();
      put(number, bytes);
    }

    @Override
    public void onClockLead(long nanoseconds) {
      requireOpen();
      if (!hasLead) {
        hasLead = true;
        note(new Note.Lead(number, nanoseconds));
      }
    }

    @Override
    public void onTime(long nanoseconds) {
      sounding.onAnswer(nanoseconds);
    }

    @Override
    public void onRecorded(long nanoseconds) {
      requireOpen();
      note(new Note.Ended(number, nanoseconds));
      end();
    }

    @Override
    public void onClosed() {
      isClosed = true;
      sounding.close();
      end();
    }

    private void requireOpen() {
      if (hasEnded) {
        throw new ProtocolException("records after their end");
      }
    }

    private void end() {
      if (!hasEnded) {
        hasEnded = true;
        ended++;
        stall.onProgress();
        closeIfAllEnded();
      }
    }
  }
}
