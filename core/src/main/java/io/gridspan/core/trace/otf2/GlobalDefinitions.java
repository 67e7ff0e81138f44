package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Limits;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The archive's definitions as they are written, by their ids. They may come in any order, and of
 * two with one id the later counts.
 */
final class GlobalDefinitions {
  private static final int MAX_STRINGS = 2_000_000;
  private static final int MAX_OTHERS = 1_000_000;
  private static final int MAX_MEMBERS = 16_000_000;
  private static final int SHARED_MEMORY = 1;
  private static final int GLOBAL_MEMBERS = 1;

  record TreeNode(int name, int className, int parent) {}

  record LocationGroup(int name, int type, int node, int creator) {}

  record Location(long id, int name, long events, int group) {}

  record RegionRecord(int name, int paradigm) {}

  /**
   * The members are places in the paradigm's list of locations.
   *
   * @param hasGlobalRanks whether events give such a place, and not one among the members
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Group(boolean isSelf, int paradigm, boolean hasGlobalRanks, int[] members) {}

  /** Only an intercommunicator has the other group. */
  record Comm(int group, int otherGroup) {}

  final Map<Integer, TreeNode> tree = new HashMap<>();
  final Set<Integer> hosts = new HashSet<>();
  final SortedMap<Integer, LocationGroup> locationGroups = new TreeMap<>(Integer::compareUnsigned);
  final SortedMap<Long, Location> locations = new TreeMap<>(Long::compareUnsigned);
  final SortedMap<Integer, RegionRecord> regions = new TreeMap<>(Integer::compareUnsigned);
  final Map<Integer, long[]> locationsOfParadigm = new HashMap<>();
  final Map<Integer, Group> groups = new HashMap<>();
  final Map<Integer, Comm> comms = new HashMap<>();
  final IdTable regionOfContext = new IdTable();
  long ticksPerSecond;
  long epochNanos = Layout.UNDEFINED;

  private final String shown;
  private final Map<Integer, String> strings = new HashMap<>();
  private long chars;
  private long members;
  private long others;

  private GlobalDefinitions(String shown) {
    this.shown = shown;
  }

  static GlobalDefinitions read(ArchiveFiles files, Anchor anchor) throws IOException {
    GlobalDefinitions all = new GlobalDefinitions(files.shown(files.definitions()));
    ChunkReader in = ChunkReader.ofDefinitions(files, files.definitions(), anchor);
    long locations = 0;
    while (in.next()) {
      all.add(in.type(), in.fields());
      locations += in.type() == DefinitionType.LOCATION ? 1 : 0;
    }
    if (in.number() + 1 != anchor.definitions() || locations != anchor.locations()) {
      throw in.bad(
          "it has %d definitions with %d locations, but the anchor file says %d with %d"
              .formatted(in.number() + 1, locations, anchor.definitions(), anchor.locations()));
    }
    if (all.ticksPerSecond <= 0) {
      throw in.bad("no definition says how many ticks a second has");
    }
    return all;
  }

  /** Empty if it is not defined. */
  String text(int string) {
    return strings.getOrDefault(string, "");
  }

  String regionName(int region, RegionRecord record) throws BadTrace {
    if (record.name() != Layout.UNDEFINED && !strings.containsKey(record.name())) {
      throw bad(
          "region %s is named by string %s, which is not defined"
              .formatted(
                  Integer.toUnsignedString(region), Integer.toUnsignedString(record.name())));
    }
    return text(record.name());
  }

  BadTrace bad(String problem) {
    return new BadTrace(shown, problem);
  }

  private void add(int type, Decoder in) throws BadTrace {
    switch (type) {
      case DefinitionType.CLOCK -> readClock(in);
      case DefinitionType.STRING -> readString(in);
      case DefinitionType.LOCATION -> readLocation(in);
      case DefinitionType.REGION -> readRegion(in);
      case DefinitionType.GROUP -> readGroup(in);
      case DefinitionType.TREE_NODE -> tree.put(self(in), new TreeNode(id(in), id(in), id(in)));
      case DefinitionType.TREE_NODE_DOMAIN -> readDomain(in);
      case DefinitionType.LOCATION_GROUP ->
          locationGroups.put(self(in), new LocationGroup(id(in), in.u8(), id(in), laterId(in)));
      case DefinitionType.COMM, DefinitionType.INTER_COMM -> {
        int self = self(in);
        id(in); // The name.
        comms.put(self, new Comm(id(in), type == DefinitionType.COMM ? Layout.UNDEFINED : id(in)));
      }
      case DefinitionType.CALLING_CONTEXT -> regionOfContext.put(self(in), id(in));
      default -> {}
    }
  }

  private void readClock(Decoder in) throws BadTrace {
    ticksPerSecond = in.u64();
    in.u64(); // The first tick and the length, which writers get wrong.
    in.u64();
    epochNanos = in.remaining() > 0 ? in.u64() : Layout.UNDEFINED;
  }

  private void readString(Decoder in) throws BadTrace {
    int self = id(in);
    String text = in.string();
    chars += text.length();
    strings.put(self, text);
    limit(in, text.length(), Limits.NAME_CHARS, "characters in one string");
    limit(in, chars, Limits.ALL_NAMES_CHARS, "characters in all its strings");
    limit(in, strings.size(), MAX_STRINGS, "strings");
  }

  private void readDomain(Decoder in) throws BadTrace {
    int node = self(in);
    if (in.u8() == SHARED_MEMORY) {
      hosts.add(node);
    }
  }

  private void readLocation(Decoder in) throws BadTrace {
    long self = in.u64();
    int name = id(in);
    in.u8(); // The type.
    locations.put(self, new Location(self, name, in.u64(), id(in)));
    limit(in, locations.size(), Limits.TIMELINES, "locations");
  }

  private void readRegion(Decoder in) throws BadTrace {
    int self = id(in);
    int name = id(in);
    id(in); // The description.
    in.u8(); // The type that OTF2 1.0 had.
    for (int i = 0; i < 3; i++) {
      id(in); // The source file and two lines.
    }
    int paradigm = Paradigm.UNKNOWN.code;
    if (in.remaining() > 0) {
      id(in); // The canonical name.
      in.u8(); // The role.
      paradigm = in.u8();
    }
    regions.put(self, new RegionRecord(name, paradigm));
    limit(in, regions.size(), Limits.REGIONS, "regions");
  }

  private void readGroup(Decoder in) throws BadTrace {
    int self = self(in);
    id(in); // The name.
    int oldType = in.u8();
    int size = in.count(in.u32(), "members");
    members += size;
    limit(in, members, MAX_MEMBERS, "members in all its groups");
    limit(in, size, Limits.REGIONS, "members in one group");
    long[] ids = new long[size];
    for (int i = 0; i < size; i++) {
      ids[i] = in.u64();
    }
    boolean isOld = in.remaining() == 0;
    int type = isOld ? currentType(oldType) : in.u8();
    int paradigm = isOld ? Paradigm.MPI.code : in.u8();
    boolean hasGlobalRanks = !isOld && (in.u32() & GLOBAL_MEMBERS) != 0;
    if (type == DefinitionType.COMM_LOCATIONS) {
      limit(in, size, Limits.TIMELINES, "ranks");
      locationsOfParadigm.put(paradigm, ids);
    } else if (type == DefinitionType.COMM_GROUP || type == DefinitionType.COMM_SELF) {
      int[] places = new int[size];
      for (int i = 0; i < size; i++) {
        places[i] = ids[i] == (int) ids[i] ? (int) ids[i] : Layout.UNDEFINED;
      }
      boolean isSelf = type == DefinitionType.COMM_SELF;
      groups.put(self, new Group(isSelf, paradigm, hasGlobalRanks, places));
    }
  }

  private static int currentType(int oldType) {
    return switch (oldType) {
      case DefinitionType.OLD_MPI_GROUP -> DefinitionType.COMM_GROUP;
      case DefinitionType.OLD_MPI_SELF -> DefinitionType.COMM_SELF;
      case DefinitionType.OLD_MPI_LOCATIONS -> DefinitionType.COMM_LOCATIONS;
      default -> oldType;
    };
  }

  /** The id of a definition whose kind has no limit of its own. */
  private int self(Decoder in) throws BadTrace {
    limit(in, ++others, MAX_OTHERS, "nodes, processes, groups, communicators and contexts");
    return id(in);
  }

  private static int id(Decoder in) throws BadTrace {
    return (int) in.u32();
  }

  /** One that older versions do not write. */
  private static int laterId(Decoder in) throws BadTrace {
    return in.remaining() > 0 ? id(in) : Layout.UNDEFINED;
  }

  private static void limit(Decoder in, long count, int most, String things) throws BadTrace {
    if (count > most) {
      throw in.bad("a trace may have " + most + " " + things);
    }
  }
}
