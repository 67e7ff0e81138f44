package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.otf2.GlobalDefinitions.Comm;
import io.gridspan.core.trace.otf2.GlobalDefinitions.Group;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds the timeline that a rank in a communicator stands for. */
final class Peers {
  private static final int[] NOBODY = {};

  private final Map<Integer, Comm> comms;
  private final Map<Integer, Group> groups;
  private final Timelines timelines;
  private final Map<Integer, int[]> timelinesOfParadigm = new HashMap<>();

  /** The ranks in MPI_COMM_WORLD, sorted, of the groups that intercommunicators have needed. */
  private final Map<Integer, int[]> ranksOfGroup = new ConcurrentHashMap<>();

  Peers(GlobalDefinitions all, Timelines timelines) {
    comms = all.comms;
    groups = all.groups;
    this.timelines = timelines;
    all.locationsOfParadigm.forEach(
        (paradigm, ids) ->
            timelinesOfParadigm.put(
                paradigm, Arrays.stream(ids).mapToInt(timelines::of).toArray()));
  }

  /** As the timeline {@code own} sees it; -1 if the definitions do not say. */
  int timeline(int own, int comm, int rank) {
    Group group = remoteGroup(own, comm);
    if (group == null) {
      return -1;
    }
    if (group.isSelf()) {
      return own;
    }
    return timelineAt(group, group.hasGlobalRanks() ? rank : at(group.members(), rank));
  }

  boolean isSelf(int id) {
    Comm comm = comms.get(id);
    Group group = comm == null ? null : groups.get(comm.group());
    return group != null && group.isSelf();
  }

  /** The rank of the timeline's process in an intracommunicator, or -1. */
  int place(int own, int id) {
    Comm comm = comms.get(id);
    Group group = comm == null ? null : groups.get(comm.group());
    for (int place = 0; group != null && place < group.members().length; place++) {
      if (rankOf(timelineAt(group, group.members()[place])) == rankOf(own)) {
        return place;
      }
    }
    return -1;
  }

  private @Nullable Group remoteGroup(int own, int id) {
    Comm comm = comms.get(id);
    Group first = comm == null ? null : groups.get(comm.group());
    if (comm == null || first == null || comm.otherGroup() == Layout.UNDEFINED) {
      return first;
    }
    int[] ranks =
        ranksOfGroup.computeIfAbsent(
            comm.group(),
            unused ->
                Arrays.stream(first.members())
                    .map(member -> rankOf(timelineAt(first, member)))
                    .sorted()
                    .toArray());
    return Arrays.binarySearch(ranks, rankOf(own)) >= 0 ? groups.get(comm.otherGroup()) : first;
  }

  private int timelineAt(Group group, int place) {
    return at(timelinesOfParadigm.getOrDefault(group.paradigm(), NOBODY), place);
  }

  private int rankOf(int timeline) {
    return timeline < 0 ? -1 : timelines.list().get(timeline).rank();
  }

  private static int at(int[] values, int place) {
    return place >= 0 && place < values.length ? values[place] : -1;
  }
}
