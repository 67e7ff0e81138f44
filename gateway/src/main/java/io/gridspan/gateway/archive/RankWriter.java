package io.gridspan.gateway.archive;

import io.gridspan.core.trace.otf2.Collective;
import io.gridspan.core.trace.otf2.EventWriter;
import io.gridspan.core.trace.otf2.Otf2Writer;
import io.gridspan.gateway.archive.ThreadWriter.Operation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Turns one rank's records into the events of its threads' locations. */
final class RankWriter {
  private static final Collective[] OPERATIONS = Collective.values();
  private static final int MAX_UNWRITTEN = 1_000_000;

  /**
   * What all ranks share.
   *
   * @param callsAttribute says how many polls a call stands for
   */
  record Target(Otf2Writer archive, Regions regions, int callsAttribute) {}

  private record Region(int id, boolean isMpi) {}

  private final Target target;
  private final int process;
  private final TimedRecords records;
  private final RecordReader record;
  private final Corrections.Cursor corrections;
  private final List<Region> regions = new ArrayList<>();
  private final List<ThreadWriter> threads = new ArrayList<>();

  /** Sends in progress whose start is left out. */
  private final Set<Long> unwritten = new HashSet<>();

  RankWriter(Target target, int process, TimedRecords records, Corrections.Cursor corrections) {
    this.target = target;
    this.process = process;
    this.records = records;
    this.record = records.record;
    this.corrections = corrections;
  }

  /**
   * Calls that are still open end with their rank, or with its records if those end sooner. Returns
   * the time of the first event.
   */
  long write(boolean reachesEnd) throws IOException {
    long first = Long.MAX_VALUE;
    thread(0);
    while (records.next()) {
      if (record.kind() == RecordKind.REGION) {
        boolean isMpi = record.field(0) != 0;
        regions.add(new Region(target.regions().idOf(record.text(), isMpi), isMpi));
      } else if (record.kind().form == RecordKind.Form.EVENT) {
        first = Math.min(first, records.time());
        writeEvent(thread(records.thread()), records.time());
      }
    }
    for (ThreadWriter thread : threads) {
      thread.leaveAll(reachesEnd ? records.endTime() : records.lastTime());
      thread.out.close();
    }
    return first;
  }

  private ThreadWriter thread(int number) throws IOException {
    for (int next = threads.size(); next <= number; next++) {
      long id = ((long) next << 32) | records.stream.rank;
      String name = next == 0 ? "Master thread" : "Thread " + next;
      threads.add(new ThreadWriter(target.archive().location(id, name, process)));
    }
    return threads.get(number);
  }

  private void writeEvent(ThreadWriter thread, long time) throws IOException {
    EventWriter out = thread.out;
    long first = record.field(0);
    switch (record.kind()) {
      case ENTER -> enter(thread, time, 1);
      case ENTER_MANY -> enter(thread, time, record.field(1));
      case LEAVE -> thread.leave(time, regions.get((int) first).id());
      case THREAD_END -> thread.leaveAll(time);
      case SEND, ISEND -> send(out, time);
      case SENT -> {
        if (!unwritten.remove(first)) {
          out.isendComplete(time, first);
        }
      }
      case WITHDRAWN -> {
        if (!unwritten.remove(first) && !records.stream.withdrawn.contains(first)) {
          out.requestCancelled(time, first);
        }
      }
      case POSTED -> out.irecvRequest(time, first);
      case RECEIVE -> receive(out);
      case GIVEN_UP -> out.requestCancelled(time, first);
      case COLLECTIVE_STARTED -> out.collectiveRequest(time, first);
      case COLLECTIVE, COLLECTIVE_DONE -> collective(thread, time);
      default -> throw new IllegalStateException(record.kind() + " is no event");
    }
  }

  private void enter(ThreadWriter thread, long time, long calls) throws IOException {
    Region region = regions.get((int) record.field(0));
    if (!thread.open(region.id(), region.isMpi())) {
      return;
    }
    if (calls == 1) {
      thread.out.enter(time, region.id());
    } else {
      thread.out.enter(time, region.id(), target.callsAttribute(), calls);
    }
  }

  private void send(EventWriter out, long time) throws IOException {
    Communicators.Side side = records.messageSide();
    boolean blocks = record.kind() == RecordKind.SEND;
    long id = record.field(4);
    if (side == null) {
      if (!blocks && unwritten.size() < MAX_UNWRITTEN) {
        unwritten.add(id);
      }
    } else if (blocks) {
      out.send(time, side.place(record.field(1)), side.id(), tag(), record.field(3));
    } else {
      out.isend(time, side.place(record.field(1)), side.id(), tag(), record.field(3), id);
    }
  }

  private void receive(EventWriter out) throws IOException {
    Communicators.Side side = records.messageSide();
    if (side == null || !corrections.applyTo(records)) {
      return;
    }
    int peer = side.place(record.field(1));
    if (record.field(4) == 0) {
      out.recv(records.time(), peer, side.id(), tag(), record.field(3));
    } else {
      out.irecv(records.time(), peer, side.id(), tag(), record.field(3), record.field(4));
    }
  }

  private int tag() {
    return (int) record.field(2);
  }

  private void collective(ThreadWriter thread, long time) throws IOException {
    Communicators.Side side = records.stream.comms.get(record.field(0));
    if (side == null) {
      return;
    }
    Collective kind = OPERATIONS[(int) record.field(1)];
    int root = side.root(record.field(2));
    long sent = record.field(3);
    long received = record.field(4);
    if (record.kind() == RecordKind.COLLECTIVE) {
      thread.beginCollective(time, new Operation(kind, side.id(), root, sent, received));
    } else {
      thread.out.collectiveComplete(time, kind, side.id(), root, sent, received, record.field(5));
    }
  }
}
