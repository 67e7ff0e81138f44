package io.gridspan.gateway.archive;

import io.gridspan.core.trace.otf2.Otf2Writer;
import io.gridspan.core.trace.otf2.Paradigm;
import io.gridspan.core.trace.otf2.RegionRole;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Defines each region once, whichever ranks enter it. */
final class Regions {
  private static final int MAX_MARKED = 200_000;
  private static final int MAX_CHARS = 16 << 20;
  private static final String OTHERS = "(other regions)";

  /** The first pattern that fits a function's name, without prefix and suffixes, decides. */
  private static final List<Map.Entry<String, RegionRole>> ROLES =
      List.of(
          Map.entry("File_.*", RegionRole.FILE_IO),
          Map.entry("Win_.*|R?(put|get|(get_)?accumulate)|Fetch_.*|Compare_.*", RegionRole.RMA),
          Map.entry("I?barrier", RegionRole.BARRIER),
          Map.entry("I?(bcast|scatterv?)", RegionRole.ONE_TO_ALL),
          Map.entry("I?(reduce|gatherv?)", RegionRole.ALL_TO_ONE),
          Map.entry("I?(all(gather|toall|reduce)|reduce_scatter).*", RegionRole.ALL_TO_ALL),
          Map.entry("I?((ex)?scan|neighbor_.*)", RegionRole.OTHER_COLLECTIVE),
          Map.entry(
              "I?([bsrp]?send(recv.*)?|[mp]?recv|m?probe)|Start(all)?|(Wait|Test)(all|any|some)?",
              RegionRole.POINT_TO_POINT));

  private record Key(String name, boolean isMpi) {}

  private final Otf2Writer archive;
  private final Map<Key, Integer> ids = new HashMap<>();
  private long chars;

  Regions(Otf2Writer archive) {
    this.archive = archive;
  }

  int idOf(String name, boolean isMpi) {
    Key key = new Key(name, isMpi);
    // Marked regions must leave room for the MPI's functions.
    int room = isMpi ? 2 : 1;
    boolean full = ids.size() >= room * MAX_MARKED || chars > (long) room * MAX_CHARS;
    return ids.computeIfAbsent(
        full && !ids.containsKey(key) ? new Key(OTHERS, false) : key, this::define);
  }

  private int define(Key key) {
    chars += key.name().length();
    if (!key.isMpi()) {
      return archive.region(key.name(), Paradigm.USER, RegionRole.CODE);
    }
    String plain = key.name().replaceAll("^MPIX?_|(_init)?(_c)?$", "");
    RegionRole role =
        ROLES.stream()
            .filter(entry -> plain.matches("(?i)" + entry.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(RegionRole.FUNCTION);
    return archive.region(key.name(), Paradigm.MPI, role);
  }
}
