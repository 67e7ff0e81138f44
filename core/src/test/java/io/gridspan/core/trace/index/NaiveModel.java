package io.gridspan.core.trace.index;

import static java.util.stream.Collectors.groupingBy;

import io.gridspan.core.trace.Definitions;
import io.gridspan.core.trace.Events;
import io.gridspan.core.trace.Ranks;
import io.gridspan.core.trace.Trace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What an index must say of a small trace, worked out tick by tick from lists. */
final class NaiveModel {
  /** A completed call. Its position is that of its start among all events of the trace. */
  record Call(int timeline, int region, long entered, long left, int position, int lane) {}

  private record Event(int timeline, Events.Kind kind, long time, int region, long entered) {}

  private final Definitions definitions;
  private final List<Event> events = new ArrayList<>();
  private final List<Call> calls = new ArrayList<>();

  NaiveModel(Trace trace) throws IOException {
    definitions = trace.definitions();
    for (int timeline = 0; timeline < definitions.timelines().size(); timeline++) {
      try (Events at = trace.events(timeline)) {
        while (at.next()) {
          events.add(new Event(timeline, at.kind(), at.time(), at.region(), at.entered()));
        }
      }
    }
    events.sort(Comparator.comparingLong(Event::time));
    findCalls(matchLeaves());
  }

  /** The position of each enter's leave, or 0. */
  private int[] matchLeaves() {
    int[] leaveOf = new int[events.size()];
    for (int position = 0; position < events.size(); position++) {
      Event leave = events.get(position);
      if (leave.kind() == Events.Kind.LEAVE) {
        long time = leave.entered();
        Event wanted = new Event(leave.timeline(), Events.Kind.ENTER, time, leave.region(), time);
        int enter = position;
        while (!events.get(enter).equals(wanted) || leaveOf[enter] > 0) {
          enter--;
        }
        leaveOf[enter] = position;
      }
    }
    return leaveOf;
  }

  private void findCalls(int[] leaveOf) {
    for (int position = 0; position < events.size(); position++) {
      Event enter = events.get(position);
      if (leaveOf[position] > 0) {
        BitSet taken = new BitSet();
        for (Call earlier : calls) {
          if (earlier.timeline() == enter.timeline() && leaveOf[earlier.position()] > position) {
            taken.set(earlier.lane());
          }
        }
        long left = events.get(leaveOf[position]).time();
        int lane = taken.nextClearBit(0);
        calls.add(new Call(enter.timeline(), enter.region(), enter.time(), left, position, lane));
      }
    }
  }

  int events() {
    return events.size();
  }

  /** In order of their start. */
  List<Call> calls(Predicate<Call> wanted) {
    return calls.stream().filter(wanted).toList();
  }

  int locations() {
    return (int) calls.stream().mapToInt(Call::timeline).distinct().count();
  }

  int rank(int timeline) {
    return definitions.timelines().get(timeline).rank();
  }

  long exclusiveTicks(int region) {
    long ticks = 0;
    for (int timeline = 0; timeline < definitions.timelines().size(); timeline++) {
      int[] innermost = new int[(int) events.get(events.size() - 1).time()];
      for (Call call : callsOn(timeline)) {
        Arrays.fill(innermost, (int) call.entered(), (int) call.left(), call.region() + 1);
      }
      ticks += Arrays.stream(innermost).filter(one -> one == region + 1).count();
    }
    return ticks;
  }

  double mpiShare() {
    long inside = 0;
    long length = 0;
    for (int timeline = 0; timeline < definitions.timelines().size(); timeline++) {
      List<Call> mpi =
          callsOn(timeline).stream()
              .filter(call -> definitions.regions().get(call.region()).isMpi())
              .toList();
      BitSet ticks = new BitSet();
      mpi.forEach(call -> ticks.set((int) call.entered(), (int) call.left()));
      inside += ticks.cardinality();
      length += mpi.isEmpty() ? 0 : length(timeline);
    }
    return length == 0 ? 0 : (double) inside / (double) length;
  }

  private long length(int timeline) {
    var times =
        events.stream()
            .filter(event -> event.timeline() == timeline)
            .mapToLong(Event::time)
            .summaryStatistics();
    return times.getMax() - times.getMin();
  }

  private List<Call> callsOn(int timeline) {
    return calls(call -> call.timeline() == timeline);
  }

  /** Which of a lane's calls stands for the pixel between these ticks. */
  static Optional<Call> shown(List<Call> lane, double from, double to) {
    double middle = (from + to) / 2;
    return lane.stream()
        .filter(call -> call.entered() <= middle && middle <= call.left())
        .findFirst()
        .or(() -> lane.stream().filter(c -> from <= c.entered() && c.entered() < to).findFirst());
  }

  /** Which of a timeline's calls stands for that pixel in a flat picture. */
  static Optional<Call> innermost(List<Call> calls, double from, double to) {
    double middle = (from + to) / 2;
    List<Call> shown =
        calls.stream().collect(groupingBy(Call::lane)).values().stream()
            .flatMap(lane -> shown(lane, from, to).stream())
            .toList();
    return shown.stream()
        .filter(call -> call.entered() <= middle && middle <= call.left())
        .max(Comparator.comparingLong(Call::entered).thenComparingInt(Call::lane))
        .or(() -> shown.stream().max(Comparator.comparingInt(Call::lane)));
  }

  List<MachineEvent> machineEvents(int region, int k) {
    List<List<Call>> groups = new ArrayList<>();
    int reach = k * locations();
    for (Call call : calls(call -> call.region() == region)) {
      int oldest = groups.size();
      for (int group = groups.size() - 1; group >= 0; group--) {
        List<Call> members = groups.get(group);
        if (members.stream().anyMatch(member -> member.timeline() == call.timeline())) {
          break;
        }
        int between = call.position() - members.get(members.size() - 1).position() - 1;
        oldest = between < reach ? group : oldest;
      }
      if (oldest == groups.size()) {
        groups.add(new ArrayList<>());
      }
      groups.get(oldest).add(call);
    }
    List<MachineEvent> found = new ArrayList<>();
    groups.forEach(members -> found.add(event(found.size(), members)));
    return found;
  }

  private MachineEvent event(int number, List<Call> members) {
    BitSet ranks = new BitSet();
    members.forEach(member -> ranks.set(rank(member.timeline())));
    return new MachineEvent(
        members.get(0).region(),
        number,
        definitions.seconds((double) members.get(0).entered()),
        definitions.seconds((double) members.stream().mapToLong(Call::left).max().orElseThrow()),
        members.size(),
        Ranks.of(ranks));
  }
}
