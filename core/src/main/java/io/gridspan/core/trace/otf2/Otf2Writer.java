package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.otf2.PendingDefinitions.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Writes an OTF2 3.0 archive. Any thread may define things at any time before {@link #finish}; each
 * such method returns the id by which events and other definitions refer to the thing.
 *
 * <pre>
 * Otf2Writer archive = Otf2Writer.create(folder, 1_000_000_000, "gridspan");
 * int process = archive.process("MPI Rank 0", archive.host("a", "node17"));
 * EventWriter events = archive.location(0, "Master thread", process);
 * archive.ranks(0);
 * int world = archive.communicator("MPI_COMM_WORLD", new int[] {0}, Otf2Writer.NONE);
 * events.enter(5, archive.region("MPI_Init", Paradigm.MPI, RegionRole.FUNCTION));
 * archive.finish();
 * </pre>
 */
public final class Otf2Writer {
  /** In place of a parent or communicator that there is not. */
  public static final int NONE = Layout.UNDEFINED;

  /** The property that says what a recording lacks. Readers pass it on as a warning. */
  public static final String PARTIAL = "GRIDSPAN::PARTIAL";

  static final int EVENT_CHUNK_BYTES = Layout.MIN_CHUNK_BYTES;

  /** Holds the longest name, and a group of all locations. */
  static final int DEFINITION_CHUNK_BYTES = 4 << 20;

  /** OTF2's UINT64. */
  static final int COUNT_TYPE = 4;

  private static final int ATTRIBUTE_DEFINITION = 11;
  private static final int VERSION = 0x03_00_00;
  private static final Pattern PROPERTY = Pattern.compile("[A-Z0-9_]+(::[A-Z0-9_]+)+");

  private record TreeNode(String name, String className, int parent) {}

  private final ArchiveFiles files;
  private final long ticksPerSecond;
  private final String creator;
  private final boolean bigEndian;
  private final PendingDefinitions definitions = new PendingDefinitions();
  private final Map<TreeNode, Integer> tree = new HashMap<>();
  private final Map<String, String> properties = new LinkedHashMap<>();
  private final List<EventWriter> locations = new ArrayList<>();
  private long[] ranks = {};
  private int highestMember = -1;
  private int selfGroup = NONE;
  private long epochNanos = Layout.UNDEFINED;

  Otf2Writer(Path folder, long ticksPerSecond, String creator, boolean bigEndian)
      throws IOException {
    if (ticksPerSecond <= 0) {
      throw new IllegalArgumentException("a second cannot have " + ticksPerSecond + " ticks");
    }
    this.files = ArchiveFiles.create(folder);
    this.ticksPerSecond = ticksPerSecond;
    this.creator = creator;
    this.bigEndian = bigEndian;
    definitions.string("");
  }

  /** Starts {@code traces.otf2} in a folder, which is made if need be and holds no archive yet. */
  public static Otf2Writer create(Path folder, long ticksPerSecond, String creator)
      throws IOException {
    return new Otf2Writer(folder, ticksPerSecond, creator, false);
  }

  /** A property of the archive, with a name like {@code GRIDSPAN::COMMAND}; 200 KiB in all. */
  public synchronized void property(String name, String value) {
    if (!PROPERTY.matcher(name).matches()) {
      throw new IllegalArgumentException("OTF2 allows no property named " + name);
    }
    properties.put(name, value);
  }

  /** When the first event happened. */
  public synchronized void date(Instant start) {
    epochNanos = start.getEpochSecond() * 1_000_000_000 + start.getNano();
  }

  /** The system tree node of a host, below that of its site. Either name may be empty. */
  public synchronized int host(String site, String host) {
    int node = treeNode("", DefinitionType.MACHINE_CLASS, NONE);
    node = site.isEmpty() ? node : treeNode(site, DefinitionType.SITE_CLASS, node);
    return host.isEmpty() ? node : treeNode(host, DefinitionType.HOST_CLASS, node);
  }

  /** Asking for the same node again gives the same id. */
  public synchronized int treeNode(String name, String className, int parent) {
    int nameId = definitions.string(name);
    int classId = definitions.string(className);
    return tree.computeIfAbsent(
        new TreeNode(name, className, parent),
        unused ->
            definitions.add(
                Kind.TREE_NODE,
                DefinitionType.TREE_NODE,
                fields -> fields.u32(nameId).u32(classId).u32(parent)));
  }

  /** The location group of a process on a host. */
  public int process(String name, int host) {
    return locationGroup(name, DefinitionType.PROCESS, host);
  }

  synchronized int locationGroup(String name, int type, int host) {
    int nameId = definitions.string(name);
    return definitions.add(
        Kind.LOCATION_GROUP,
        DefinitionType.LOCATION_GROUP,
        fields -> fields.u32(nameId).u8(type).u32(host).u32(NONE));
  }

  /** A thread of a process. The id is any that no other location has, such as the rank. */
  public synchronized EventWriter location(long id, String name, int process) throws IOException {
    EventWriter events = new EventWriter(files, id, bigEndian);
    locations.add(events);
    int nameId = definitions.string(name);
    definitions.add(
        Kind.LOCATION,
        DefinitionType.LOCATION,
        id,
        fields ->
            fields.u32(nameId).u8(DefinitionType.CPU_THREAD).u64(events.events()).u32(process));
    return events;
  }

  /** Each call defines another region. */
  public synchronized int region(String name, Paradigm paradigm, RegionRole role) {
    int nameId = definitions.string(name);
    int noText = definitions.string("");
    return definitions.add(
        Kind.REGION,
        DefinitionType.REGION,
        fields -> {
          // A description, the type that OTF2 1.0 had, and a source file with two lines.
          fields.u32(nameId).u32(noText).u8(0).u32(NONE).u32(0).u32(0);
          fields.u32(nameId).u8(role.code).u8(paradigm.code).u32(0);
        });
  }

  /** An attribute of events whose value is a count. */
  public synchronized int countAttribute(String name, String description) {
    int nameId = definitions.string(name);
    int descriptionId = definitions.string(description);
    return definitions.add(
        Kind.ATTRIBUTE,
        ATTRIBUTE_DEFINITION,
        fields -> fields.u32(nameId).u8(COUNT_TYPE).u32(descriptionId));
  }

  /** The location of each MPI rank's main thread. A later call replaces an earlier one. */
  public synchronized void ranks(long... locationIds) {
    ranks = locationIds.clone();
    defineRanks();
  }

  /** The members, in the communicator's order, are places in {@link #ranks}. */
  public synchronized int communicator(String name, int[] members, int parent) {
    return communicator(name, group(members), parent);
  }

  private int communicator(String name, int group, int parent) {
    int nameId = definitions.string(name);
    return definitions.add(
        Kind.COMM, DefinitionType.COMM, fields -> fields.u32(nameId).u32(group).u32(parent).u32(0));
  }

  /** One definition that serves every rank as {@code MPI_COMM_SELF} or a copy of it. */
  public synchronized int selfCommunicator(String name) {
    if (selfGroup == NONE) {
      selfGroup = group(DefinitionType.COMM_SELF, DefinitionType.OLD_MPI_SELF, new int[0]);
    }
    return communicator(name, selfGroup, NONE);
  }

  /** The last argument is the communicator over which the two groups met, or {@link #NONE}. */
  public synchronized int interCommunicator(String name, int[] one, int[] other, int common) {
    int nameId = definitions.string(name);
    int a = group(one);
    int b = group(other);
    return definitions.add(
        Kind.COMM,
        DefinitionType.INTER_COMM,
        fields -> fields.u32(nameId).u32(a).u32(b).u32(common).u32(0));
  }

  /** Closes the locations and returns the anchor file, which is written last. */
  public synchronized Path finish() throws IOException {
    if (highestMember >= ranks.length) {
      throw new IllegalStateException("rank " + highestMember + " has no location");
    }
    if (locations.isEmpty()) {
      location(
          0, "", locationGroup("", DefinitionType.NO_PROCESS, host("", ""))); // Tools want one.
    }
    long first = Long.MAX_VALUE;
    long last = 0;
    for (EventWriter location : locations) {
      location.close();
      if (location.events() > 0) {
        first = Math.min(first, Math.max(0, location.firstTime()));
        last = Math.max(last, location.lastTime());
      }
    }
    first = Math.min(first, last);
    ChunkWriter out =
        new ChunkWriter(files.path(files.definitions()), DEFINITION_CHUNK_BYTES, bigEndian);
    Encoder clock = out.fields().u64(ticksPerSecond).u64(first).u64(last - first).u64(epochNanos);
    out.definition(DefinitionType.CLOCK, clock);
    long count = 1 + definitions.writeTo(out);
    out.finish();
    Anchor.About about = new Anchor.About("", creator, "", properties);
    long events = locations.stream().mapToLong(EventWriter::events).sum();
    long id = events << 32 | Integer.toUnsignedLong(Objects.hash(first, last, count, epochNanos));
    new Anchor(VERSION, EVENT_CHUNK_BYTES, DEFINITION_CHUNK_BYTES, locations.size(), count, about)
        .write(files.anchor(), id, bigEndian);
    return files.anchor();
  }

  private int group(int[] members) {
    highestMember = Math.max(highestMember, Arrays.stream(members).max().orElse(-1));
    return group(DefinitionType.COMM_GROUP, DefinitionType.OLD_MPI_GROUP, members.clone());
  }

  private int group(int type, int oldType, int[] members) {
    defineRanks();
    return definitions.add(
        Kind.GROUP,
        DefinitionType.GROUP,
        fields ->
            groupFields(fields, type, oldType, IntStream.of(members).asLongStream().toArray()));
  }

  /** The group of all ranks' locations must be the first, whenever its members become known. */
  private void defineRanks() {
    if (definitions.count(Kind.GROUP) == 0) {
      definitions.add(
          Kind.GROUP,
          DefinitionType.GROUP,
          fields ->
              groupFields(
                  fields, DefinitionType.COMM_LOCATIONS, DefinitionType.OLD_MPI_LOCATIONS, ranks));
    }
  }

  private void groupFields(Encoder fields, int type, int oldType, long[] members) {
    fields.u32(definitions.string("")).u8(oldType).u32(members.length);
    Arrays.stream(members).forEach(fields::u64);
    fields.u8(type).u8(Paradigm.MPI.code).u32(0);
  }
}
