package io.gridspan.gateway.archive;

import io.gridspan.core.trace.otf2.Collective;
import io.gridspan.core.trace.otf2.Otf2Writer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which ranks' communicators are the same. Making one is collective, so all its members
 * count the same number of earlier ones with its parent, tag and members.
 */
final class Communicators {
  static final int MAX_COUNT = 200_000;
  static final int MAX_MEMBERS = 8_000_000;

  /** In place of a rank that is not recorded, such as a portable one. */
  static final int NOBODY = -1;

  private static final int[] NO_MEMBERS = {};

  private record Origin(@Nullable Comm parent, long tag, IntBuffer one, IntBuffer other) {}

  private final List<Comm> all = new ArrayList<>();
  private final Map<Origin, List<Comm>> byOrigin = new HashMap<>();
  private final int ranks;
  private final Comm world;
  private long members;
  private boolean overflowed;

  Communicators(int ranks) {
    this.ranks = ranks;
    world = add(new Comm(null, IntStream.range(0, ranks).toArray(), NO_MEMBERS));
    world.name = "MPI_COMM_WORLD";
  }

  boolean hasOverflowed() {
    return overflowed;
  }

  void define(Otf2Writer archive) {
    int self = Otf2Writer.NONE;
    for (Comm comm : all) {
      int parent = comm.parent == null ? Otf2Writer.NONE : comm.parent.id;
      int[] one = recorded(comm.one.members);
      int[] other = recorded(comm.other.members);
      if (comm.isSelf) {
        comm.id = self = self == Otf2Writer.NONE ? archive.selfCommunicator(comm.name) : self;
      } else if (comm.isInter()) {
        comm.id = archive.interCommunicator(comm.name, one, other, Otf2Writer.NONE);
      } else {
        // OTF2 lets no intercommunicator be a parent.
        boolean orphan = comm.parent != null && comm.parent.isInter();
        comm.id =
            archive.communicator(
                comm.name, one.length > 0 ? one : other, orphan ? Otf2Writer.NONE : parent);
      }
    }
  }

  private static int[] recorded(int[] ranks) {
    return Arrays.stream(ranks).filter(rank -> rank != NOBODY).toArray();
  }

  private Comm add(Comm comm) {
    comm.name = "Communicator " + all.size();
    all.add(comm);
    members += comm.one.members.length + comm.other.members.length;
    return comm;
  }

  /** A communicator of the whole job. Only an intercommunicator has members on its other side. */
  static final class Comm {
    private final @Nullable Comm parent;
    private final Side one;
    private final Side other;
    private String name = "";
    private boolean isSelf;
    private int id;

    private Comm(@Nullable Comm parent, int[] one, int[] other) {
      this.parent = parent;
      this.one = new Side(this, one);
      this.other = new Side(this, other);
    }

    private boolean isInter() {
      return one.hasRecorded && other.hasRecorded;
    }
  }

  /** The members that a rank addresses in a communicator. */
  static final class Side {
    final Comm comm;
    private final int[] members;

    /** Each member's place among the recorded ones; empty if all are. */
    private final int[] places;

    private final boolean hasRecorded;

    private Side(Comm comm, int[] members) {
      this.comm = comm;
      this.members = members;
      long recorded = Arrays.stream(members).filter(rank -> rank != NOBODY).count();
      hasRecorded = recorded > 0;
      places = recorded == members.length ? NO_MEMBERS : new int[members.length];
      for (int i = 0, next = 0; i < places.length; i++) {
        places[i] = members[i] == NOBODY ? NOBODY : next++;
      }
    }

    /** The communicator's id in the archive, once it is defined. */
    int id() {
      return comm.id;
    }

    int worldRank(long peer) {
      return peer >= 0 && peer < members.length ? members[(int) peer] : NOBODY;
    }

    /** The peer's rank in the archive's communicator, or {@link #NOBODY}. */
    int place(long peer) {
      return worldRank(peer) == NOBODY
          ? NOBODY
          : places.length == 0 ? (int) peer : places[(int) peer];
    }

    /** From a record's root: 0 for none, 1 for MPI_ROOT, 2 for MPI_PROC_NULL, and then peers. */
    int root(long code) {
      if (code == 1 || code == 2) {
        int special = code == 1 ? Collective.ROOT_IS_SELF : Collective.ROOT_IN_OWN_GROUP;
        return comm.isInter() ? special : Collective.NO_ROOT;
      }
      return place(code - 3) == NOBODY ? Collective.NO_ROOT : place(code - 3);
    }
  }

  /** One rank's communicators, by the numbers that its records give them. */
  final class OfRank {
    private final List<@Nullable Side> sides = new ArrayList<>();
    private Map<Origin, Integer> made = new HashMap<>();

    void onInit(int rank) {
      Comm self = add(new Comm(null, new int[] {rank}, NO_MEMBERS));
      self.name = "MPI_COMM_SELF";
      self.isSelf = true;
      sides.add(world.one);
      sides.add(self.one);
    }

    /** Null for one that is beyond the limits, or that the rank has never made. */
    @Nullable Side get(long number) {
      return number >= 1 && number <= sides.size() ? sides.get((int) number - 1) : null;
    }

    /** The list has world ranks plus 1, the remote group's last. An empty one stands for a copy. */
    void onMade(long parentNumber, long tag, long remoteSize, int[] list) {
      if (sides.size() == MAX_COUNT || members > 2L * MAX_MEMBERS) {
        overflowed = true;
        return;
      }
      Side parent = get(parentNumber);
      Side side = null;
      if (list.length > 0 && remoteSize >= 0 && remoteSize < list.length) {
        side = listed(parent == null ? null : parent.comm, tag, (int) remoteSize, list);
      } else if (parent != null) {
        Comm old = parent.comm;
        IntBuffer none = IntBuffer.wrap(NO_MEMBERS);
        Comm copy = next(new Origin(old, 0, none, none), old.one.members, old.other.members);
        side = copy == null ? null : parent == old.one ? copy.one : copy.other;
      }
      members += side == null ? 1 : 0;
      sides.add(side);
    }

    void onNamed(long number, String name) {
      Side side = get(number);
      if (side != null && !side.comm.isSelf && side.comm != world) {
        side.comm.name = name;
      }
    }

    void onLastRecord() {
      made = new HashMap<>();
    }

    private @Nullable Side listed(@Nullable Comm parent, long tag, int remoteSize, int[] list) {
      int[] both = Arrays.stream(list).map(n -> n >= 1 && n <= ranks ? n - 1 : NOBODY).toArray();
      int[] local = Arrays.copyOf(both, both.length - remoteSize);
      int[] remote = Arrays.copyOfRange(both, local.length, both.length);
      boolean localIsFirst = remoteSize == 0 || Arrays.compare(local, remote) < 0;
      int[] one = localIsFirst ? local : remote;
      int[] other = localIsFirst ? remote : local;
      Comm comm =
          next(new Origin(parent, tag, IntBuffer.wrap(one), IntBuffer.wrap(other)), one, other);
      return comm == null ? null : remoteSize > 0 && localIsFirst ? comm.other : comm.one;
    }

    private @Nullable Comm next(Origin origin, int[] one, int[] other) {
      int earlier = made.getOrDefault(origin, 0);
      List<Comm> known = byOrigin.getOrDefault(origin, List.of());
      if (earlier == known.size()) {
        if (all.size() >= MAX_COUNT + ranks || members >= MAX_MEMBERS) {
          overflowed = true;
          return null;
        }
        known = byOrigin.computeIfAbsent(origin, unused -> new ArrayList<>());
        known.add(add(new Comm(origin.parent(), one, other)));
      }
      made.put(origin, earlier + 1);
      return known.get(earlier);
    }
  }
}
