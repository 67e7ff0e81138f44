package io.gridspan.gateway.archive;

import io.gridspan.core.trace.otf2.Collective;
import io.gridspan.core.trace.otf2.EventWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thread's location, on which calls nest whatever the program marks. */
final class ThreadWriter {
  /** A program that never ends its regions gets this far, and its MPI calls twice as far. */
  private static final int MAX_DEPTH = 10_000;

  /** A blocking collective, which ends with its call. */
  record Operation(Collective kind, int comm, int root, long sent, long received) {}

  private static final class Call {
    final int region;
    @Nullable Operation operation;

    Call(int region) {
      this.region = region;
    }
  }

  final EventWriter out;
  private final List<Call> open = new ArrayList<>();

  ThreadWriter(EventWriter out) {
    this.out = out;
  }

  /** False if the call is too deep to be written. */
  boolean open(int region, boolean isMpi) {
    return open.size() < (isMpi ? 2 : 1) * MAX_DEPTH && open.add(new Call(region));
  }

  void beginCollective(long time, Operation operation) throws IOException {
    if (!open.isEmpty() && open.get(open.size() - 1).operation == null) {
      open.get(open.size() - 1).operation = operation;
      out.collectiveBegin(time);
    }
  }

  /** Also leaves what was entered inside it. Does nothing if the region is not open. */
  void leave(long time, int region) throws IOException {
    for (int depth = open.size() - 1; depth >= 0; depth--) {
      if (open.get(depth).region == region) {
        leaveDownTo(depth, time);
        return;
      }
    }
  }

  void leaveAll(long time) throws IOException {
    leaveDownTo(0, time);
  }

  private void leaveDownTo(int depth, long time) throws IOException {
    while (open.size() > depth) {
      Call call = open.remove(open.size() - 1);
      Operation done = call.operation;
      if (done != null) {
        out.collectiveEnd(
            time, done.kind(), done.comm(), done.root(), done.sent(), done.received());
      }
      out.leave(time, call.region);
    }
  }
}
