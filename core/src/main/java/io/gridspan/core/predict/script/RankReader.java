package io.gridspan.core.predict.script;

import io.gridspan.core.predict.script.Ledger.Call;
import io.gridspan.core.predict.script.Ledger.End;
import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.otf2.Collective;
import io.gridspan.core.trace.otf2.MpiEvents;
import io.gridspan.core.trace.otf2.MpiEvents.Role;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds one rank's operations in its timelines, and enters them in the ledger. */
final class RankReader {
  private static final int MAX_OPEN_REQUESTS = 1_000_000;

  /** A request that is not complete yet. Only a send is fully known by then. */
  private record Request(Moment start, @Nullable End send, boolean amongNeighbours) {}

  /** The outermost MPI call of the thread. Outside any, each event stands for one of no length. */
  private static final class OpenCall {
    final CallKind kind;
    final int region;
    final Moment start;
    final long entered;
    final List<End> blockingSends = new ArrayList<>();
    long polls = 1;
    long left = Long.MAX_VALUE;
    boolean hasOperation;

    OpenCall(CallKind kind, int region, Moment start, long entered) {
      this.kind = kind;
      this.region = region;
      this.start = start;
      this.entered = entered;
    }
  }

  private final Definitions definitions;
  private final List<CallKind> kinds;
  private final Ledger ledger;
  private final int rank;
  private final Map<Long, Request> requests = new HashMap<>();
  private final Idleness idleness;
  private @Nullable OpenCall call;
  private long order;
  private boolean threadHasOperation;
  private int threads;
  private long first = Long.MAX_VALUE;
  private long last;
  private long initialized = -1;
  private long finalizing = -1;

  RankReader(Definitions definitions, List<CallKind> kinds, Ledger ledger, int rank) {
    this.definitions = definitions;
    this.kinds = kinds;
    this.ledger = ledger;
    this.rank = rank;
    idleness = new Idleness(definitions.ticksPerSecond());
  }

  void read(Events events) throws IOException {
    while (events.next()) {
      Moment now = new Moment(events.time(), ++order);
      first = Math.min(first, now.time());
      last = Math.max(last, now.time());
      switch (events.kind()) {
        case ENTER -> enter(events, now);
        case LEAVE -> leave(events.region(), now);
        case SEND -> send(events, now);
        case RECEIVE -> receive(events, now);
        case OTHER -> {
          if (events instanceof MpiEvents mpi && mpi.role() != Role.NONE) {
            follow(mpi, now);
          }
        }
      }
    }
    if (call != null) {
      leave(call.region, new Moment(last, ++order));
    }
    threads += threadHasOperation ? 1 : 0;
    threadHasOperation = false;
    call = null;
    idleness.clear();
  }

  /** Returns the time from MPI_Init to MPI_Finalize, or without them all that was recorded. */
  Script.Lifetime finish() throws IOException {
    for (Request request : requests.values()) {
      abandon(request);
    }
    if (threads > 1) {
      ledger.doubt(Doubt.THREADS, 1);
    }
    long begin = initialized >= 0 ? initialized : first;
    return new Script.Lifetime(begin, finalizing >= 0 ? finalizing : last);
  }

  private void enter(Events events, Moment now) throws IOException {
    CallKind kind = kinds.get(events.region());
    if (kind == CallKind.WORK || (call != null && call.left == Long.MAX_VALUE)) {
      return;
    }
    idleness.resume(now.time());
    Moment start = new Moment(now.time() - idleness.ticks(), now.order());
    call = new OpenCall(kind, events.region(), start, now.time());
    switch (kind) {
      case POLL -> call.polls = events instanceof MpiEvents mpi ? mpi.calls() : 1;
      case FINALIZE -> finalizing = now.time();
      case ONE_SIDED -> ledger.doubt(Doubt.ONE_SIDED, 1);
      case FILE -> ledger.doubt(Doubt.FILE, 1);
      default -> {}
    }
  }

  private void leave(int region, Moment now) throws IOException {
    OpenCall left = call;
    if (left == null || left.region != region || left.left != Long.MAX_VALUE) {
      return;
    }
    left.left = now.time();
    for (End send : left.blockingSends) {
      ledger.send(send.during(new Span(send.span().start(), left.start.time(), now)));
    }
    if (left.kind == CallKind.INIT) {
      initialized = now.time();
    } else if (left.kind == CallKind.POLL && !left.hasOperation) {
      idleness.polled(left.entered, now.time(), left.polls);
    } else if (left.kind == CallKind.COLLECTIVE && !left.hasOperation) {
      Span span = new Span(left.start, left.start.time(), now);
      ledger.call(
          new Call(-1L - region, rank, span, Collective.BARRIER, Collective.NO_ROOT, rank, 0, 0));
      idleness.clear();
    }
  }

  /** SimGrid ends a message just after the call that waited for it, at the same time. */
  private OpenCall callAt(Moment now) {
    OpenCall around = call;
    if (around == null || around.left < now.time()) {
      around = new OpenCall(CallKind.OTHER, -1, now, now.time());
      around.left = now.time();
    }
    around.hasOperation = true;
    threadHasOperation = true;
    return around;
  }

  private void send(Events events, Moment now) throws IOException {
    OpenCall around = callAt(now);
    idleness.clear();
    int to = rankOf(events.peer());
    if (to < 0) {
      ledger.doubt(Doubt.UNMATCHED_SEND, 1);
      return;
    }
    SendMode mode =
        switch (around.kind) {
          case SYNCHRONOUS_SEND -> SendMode.SYNCHRONOUS;
          case BUFFERED_SEND -> SendMode.BUFFERED;
          default -> SendMode.STANDARD;
        };
    End send = new End(rank, to, events.channel(), Span.instant(now), events.bytes(), mode);
    if (events instanceof MpiEvents mpi && mpi.role() == Role.SEND_STARTED) {
      open(mpi.request(), new Request(now, send, false));
    } else if (around.kind == CallKind.NONBLOCKING_SEND || around.left != Long.MAX_VALUE) {
      abandon(new Request(now, send, false));
    } else if (around.blockingSends.size() == MAX_OPEN_REQUESTS) {
      throw ledger.tooMany("sends in one call", MAX_OPEN_REQUESTS);
    } else {
      around.blockingSends.add(send);
    }
  }

  private void receive(Events events, Moment now) throws IOException {
    Request request =
        events instanceof MpiEvents mpi && mpi.role() == Role.RECEIVE_COMPLETED
            ? requests.remove(mpi.request())
            : null;
    Span span = complete(request, now);
    int from = rankOf(events.peer());
    if (from < 0) {
      ledger.doubt(Doubt.UNMATCHED_RECEIVE, 1);
    } else {
      ledger.receive(
          new End(from, rank, events.channel(), span, events.bytes(), SendMode.STANDARD));
    }
  }

  private void follow(MpiEvents events, Moment now) throws IOException {
    switch (events.role()) {
      case RECEIVE_POSTED -> {
        // The wait of a probe before it moves behind it, to the receive's end.
        Moment posted = new Moment(now.time() - idleness.ticks(), now.order());
        open(events.request(), new Request(posted, null, false));
      }
      case COLLECTIVE_STARTED -> {
        open(events.request(), new Request(now, null, callAt(now).kind == CallKind.NEIGHBOURS));
        idleness.clear();
      }
      case SEND_COMPLETED -> {
        Request request = requests.remove(events.request());
        if (request != null && request.send != null) {
          ledger.send(request.send.during(complete(request, now)));
        }
      }
      case COLLECTIVE -> collective(events, null, now);
      case COLLECTIVE_COMPLETED -> collective(events, requests.remove(events.request()), now);
      case CANCELLED -> requests.remove(events.request());
      default -> {}
    }
  }

  private void collective(MpiEvents events, @Nullable Request request, Moment now)
      throws IOException {
    CallKind around = callAt(now).kind;
    MpiEvents.Part part = events.part();
    if (around == CallKind.INIT
        || around == CallKind.FINALIZE
        || part.kind() == Collective.DESTROY_HANDLE
        || part.communicator() < 0) {
      return;
    }
    Collective kind = part.kind();
    if (request == null ? around == CallKind.NEIGHBOURS : request.amongNeighbours) {
      ledger.doubt(Doubt.NEIGHBOURS, 1);
      kind = Collective.ALLTOALL;
    } else if (kind == Collective.ALLTOALLV || kind == Collective.ALLTOALLW) {
      ledger.doubt(Doubt.UNEVEN_ALLTOALL, 1);
    }
    ledger.call(
        new Call(
            part.communicator(),
            rank,
            complete(request, now),
            kind,
            part.root() < 0 ? part.root() : rankOf(part.root()),
            Spread.of(kind) == Spread.SCAN ? events.place() : rank,
            part.sent(),
            part.received()));
  }

  /** An operation without a request began with the call that ends it. */
  private Span complete(@Nullable Request request, Moment now) {
    Moment waiting = callAt(now).start;
    idleness.clear();
    return new Span(request == null ? waiting : request.start, waiting.time(), now);
  }

  private void open(long number, Request request) throws IOException {
    if (requests.size() == MAX_OPEN_REQUESTS) {
      throw ledger.tooMany("open requests of a rank", MAX_OPEN_REQUESTS);
    }
    Request earlier = requests.put(number, request);
    if (earlier != null) {
      abandon(earlier);
    }
  }

  /** A send goes although the trace shows no wait for it. */
  private void abandon(Request request) throws IOException {
    End send = request.send;
    if (send != null) {
      ledger.send(
          new End(rank, send.to(), send.channel(), send.span(), send.bytes(), SendMode.BUFFERED));
    }
  }

  private int rankOf(int timeline) {
    return timeline < 0 ? -1 : definitions.timelines().get(timeline).rank();
  }
}
