package io.gridspan.core.trace.otf2;

import io.gridspan.core.trace.BadTrace;
import io.gridspan.core.trace.Limits;
import io.gridspan.core.trace.Timeline;
import io.gridspan.core.trace.otf2.GlobalDefinitions.Location;
import io.gridspan.core.trace.otf2.GlobalDefinitions.LocationGroup;
import io.gridspan.core.trace.otf2.GlobalDefinitions.TreeNode;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** Puts an archive's locations in order of rank, and finds each one's rank, site and host. */
final class Timelines {
  private static final int MAX_TREE_DEPTH = 64;
  private static final int MAX_NAME_CHARS = 200;
  private static final LocationGroup NO_GROUP =
      new LocationGroup(
          Layout.UNDEFINED, DefinitionType.NO_PROCESS, Layout.UNDEFINED, Layout.UNDEFINED);

  private final GlobalDefinitions all;
  private final Map<Long, Integer> rankOfLocation = new HashMap<>();
  private final Map<Integer, Integer> rankOfGroup = new HashMap<>();
  private final Map<Long, Integer> placeOfLocation = new HashMap<>();
  private final List<Location> locations;
  private final List<Timeline> timelines;

  Timelines(GlobalDefinitions all) throws BadTrace {
    this.all = all;
    long[] ranks = all.locationsOfParadigm.get(Paradigm.MPI.code);
    if (ranks == null || ranks.length == 0) {
      numberProcesses();
    } else {
      adopt(ranks);
    }
    locations =
        all.locations.values().stream()
            .sorted(
                Comparator.comparing(this::rank, Integer::compareUnsigned)
                    .thenComparing(location -> !rankOfLocation.containsKey(location.id())))
            .toList();
    locations.forEach(location -> placeOfLocation.put(location.id(), placeOfLocation.size()));
    timelines = locations.stream().map(this::describe).toList();
    // Locations may share a string, but an index or export writes it for each.
    long chars =
        timelines.stream()
            .mapToLong(t -> (long) t.name().length() + t.site().length() + t.host().length())
            .sum();
    if (chars > Limits.ALL_NAMES_CHARS) {
      throw all.bad(
          "a trace may have " + Limits.ALL_NAMES_CHARS + " characters in its locations' names");
    }
  }

  List<Timeline> list() {
    return timelines;
  }

  Location location(int timeline) {
    return locations.get(timeline);
  }

  /** The timeline of a location, or -1. */
  int of(long location) {
    return placeOfLocation.getOrDefault(location, -1);
  }

  private void adopt(long[] ranks) {
    for (int rank = 0; rank < ranks.length; rank++) {
      Location location = all.locations.get(ranks[rank]);
      if (location != null) {
        rankOfLocation.putIfAbsent(location.id(), rank);
        rankOfGroup.putIfAbsent(location.group(), rank);
      }
    }
    rankOfGroup.remove(Layout.UNDEFINED);
  }

  private void numberProcesses() {
    all.locations.values().stream()
        .filter(location -> group(location).type() == DefinitionType.PROCESS)
        .map(Location::group)
        .distinct()
        .sorted(Integer::compareUnsigned)
        .forEachOrdered(group -> rankOfGroup.put(group, rankOfGroup.size()));
  }

  /** An accelerator's streams have the rank of the process that made its context. */
  private int rank(Location location) {
    int ofCreator = rankOfGroup.getOrDefault(group(location).creator(), -1);
    return rankOfLocation.getOrDefault(
        location.id(), rankOfGroup.getOrDefault(location.group(), ofCreator));
  }

  private LocationGroup group(Location location) {
    return all.locationGroups.getOrDefault(location.group(), NO_GROUP);
  }

  private Timeline describe(Location location) {
    LocationGroup group = group(location);
    String own = all.text(location.name());
    String process = all.text(group.name());
    return new Timeline(
        name(own.isEmpty() ? "location " + Long.toUnsignedString(location.id()) : own, process),
        rank(location),
        above(group.node(), node -> hasClass(node, DefinitionType.SITE_CLASS)),
        above(
            group.node(),
            node -> all.hosts.contains(node) || hasClass(node, DefinitionType.HOST_CLASS)));
  }

  /** Every location of a process repeats its name, so a long one is left out. */
  private static String name(String own, String process) {
    boolean isTooLong = own.length() + process.length() > MAX_NAME_CHARS;
    return process.isEmpty() || isTooLong || own.startsWith(process) ? own : process + ": " + own;
  }

  private boolean hasClass(int node, String className) {
    TreeNode found = all.tree.get(node);
    return found != null && all.text(found.className()).equalsIgnoreCase(className);
  }

  /** The name of the nearest such node on the way to the root, or nothing. */
  private String above(int start, IntPredicate isWanted) {
    int id = start;
    for (int depth = 0; depth < MAX_TREE_DEPTH; depth++) {
      TreeNode node = all.tree.get(id);
      if (node == null) {
        break;
      }
      if (isWanted.test(id)) {
        return all.text(node.name());
      }
      id = node.parent();
    }
    return "";
  }
}
