package io.gridspan.gateway.files.cache;

import io.gridspan.core.job.IoMode;
import io.gridspan.gateway.files.wire.Fault;
import io.gridspan.gateway.files.wire.FileMessage;
import io.gridspan.gateway.files.wire.Op;
import io.gridspan.gateway.files.wire.Runs;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An open file of another site, as this site's ranks share it. A mode chooses two things: what is
 * fetched before it is read, and where pages go when memory is short.
 *
 * <p>It relies on the home answering reads and writes in the order in which they were sent.
 */
public final class CachedFile {
  /** In whose name the whole file is planned. */
  private static final int EVERY_RANK = -1;

  /** Plans may cover what is here already, and must not keep the thread from the ranks. */
  private static final int MAX_STEPS_PER_TURN = 256;

  private final IoMode mode;
  private final Home home;
  private final Pages pages;
  private final Reads reads;
  private final WriteBehind writes;
  private final Plans plans = new Plans();

  /** Where news of a lost write goes. */
  private final Map<Integer, Consumer<FileMessage>> ranks = new HashMap<>();

  private long size;
  private boolean isWholePlanned;
  private boolean hasLostWrites;
  private int changesSeen;
  private long syncsSeen;

  /** The size and the count of others' changes are those at the opening. */
  public CachedFile(IoMode mode, Home home, Memory memory, long size, int changes) {
    this.mode = mode;
    this.home = home;
    this.size = size;
    changesSeen = changes;
    pages =
        new Pages(
            memory,
            switch (mode) {
              case COPY, SPARSE -> new SparseShelf(memory.scratch);
              case COMPACT -> new CompactShelf(memory.scratch);
              case PROXY, AUTO -> null;
            });
    reads = new Reads(pages, home);
    writes = new WriteBehind(pages, home, this::onLoss);
  }

  public void attach(int rank, Consumer<FileMessage> news) {
    ranks.put(rank, news);
  }

  public void handle(int rank, FileMessage request, long nowNs, Consumer<FileMessage> reply) {
    switch (request.op) {
      case READ -> reads.read(request.runs().before(size()), request.element(), reply);
      case WRITE -> {
        writes.write(request, nowNs, () -> reply.accept(FileMessage.answer()));
        size = size();
      }
      case EXPECT -> {
        expect(rank, request);
        reply.accept(FileMessage.answer());
      }
      case DETACH -> {
        ranks.remove(rank);
        plans.remove(rank);
        reply.accept(FileMessage.answer());
      }
      case FLUSH, LOCK, UNLOCK -> {
        long syncs = request.value();
        writes.afterSending(
            () -> home.uplink().ask(request, state -> onState(state, syncs, reply)));
      }
      default -> home.uplink().ask(request, reply);
    }
  }

  /** Sends what is due. Returns whether more could be done at once. */
  public boolean advance(long nowNs) {
    writes.advance(nowNs);
    reads.ask();
    if (pages.hasOverflowed() || ranks.isEmpty()) {
      plans.clear();
    }
    for (int steps = 0; plans.ranks() > 0 && home.uplink().hasRoom(); steps++) {
      if (steps == MAX_STEPS_PER_TURN) {
        return true;
      }
      reads.fetchAhead(plans.next());
      if (steps % 4 == 3 || plans.ranks() == 0) {
        reads.ask();
      }
    }
    return false;
  }

  /** Closes it if no rank has it open and nothing is on its way. */
  public boolean closeIfUnused() {
    boolean isUnused = ranks.isEmpty() && reads.isIdle() && writes.isIdle();
    if (isUnused) {
      close();
    }
    return isUnused;
  }

  public void close() {
    pages.close();
  }

  private long size() {
    return Math.max(size, writes.unconfirmedEnd());
  }

  private void expect(int rank, FileMessage request) {
    if (mode == IoMode.COPY && !isWholePlanned) {
      isWholePlanned = true;
      plans.add(EVERY_RANK, Runs.of(0, size));
    } else if (mode == IoMode.SPARSE || mode == IoMode.COMPACT) {
      if (request.value() == 0) {
        plans.remove(rank);
      }
      plans.add(rank, request.runs());
    }
  }

  /** What was fetched before this answer may be older than what it reports. */
  private void onState(FileMessage state, long syncs, Consumer<FileMessage> reply) {
    if (!state.isFailure()) {
      size = state.value();
      size = size();
      if (state.changes() != changesSeen || syncs > syncsSeen || hasLostWrites) {
        try {
          pages.forgetConfirmed();
        } catch (IOException e) {
          reply.accept(FileMessage.failure(Fault.about("this site's copy of " + home.path(), e)));
          return;
        }
        changesSeen = state.changes();
        syncsSeen = Math.max(syncs, syncsSeen);
        hasLostWrites = false;
      }
      state.value(size);
    }
    reply.accept(state);
  }

  private void onLoss(Fault fault) {
    if (!hasLostWrites) {
      hasLostWrites = true;
      for (Consumer<FileMessage> news : ranks.values()) {
        news.accept(
            new FileMessage(Op.LOST)
                .detail(fault.kind())
                .words(String.valueOf(fault.getMessage())));
      }
    }
  }
}
