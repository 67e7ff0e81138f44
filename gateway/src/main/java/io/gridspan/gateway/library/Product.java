package io.gridspan.gateway.library;

import java.util.List;
import java.util.regex.Pattern;

/** What is compiled from the C sources, and which of them go into each. */
enum Product {
  LIBRARY("(?!(keeper|solo|portable|program|record)/).*"),
  KEEPER("keeper/.*|link/(job_file|dial)|record/clock"),
  RECORDER("(record|generated)/.*|base/(native|map)"),

  /** Without the units that need Linux or a site's MPI, for which {@code portable} stands in. */
  PORTABLE_RUNTIME(
      "(?!((keeper|api|io|record|rma|connect)/.*|base/(crowding|lock|native)"
          + "|coll/(inter_.*|neighbour)|comm/(inter|graph|from_group|idup)"
          + "|elastic/update_fixed|link/(bell|dial|job_file|socket)"
          + "|p2p/(courtesy|shadow|isendrecv|partitioned|persistent_messages))\\.c$).*");

  private final Pattern units;

  Product(String pathsWithoutEnding) {
    units = Pattern.compile("(" + pathsWithoutEnding + ")\\.c");
  }

  /** Its C files, among paths below the source root. */
  List<String> unitsAmong(List<String> paths) {
    return paths.stream().filter(units.asMatchPredicate()).toList();
  }
}
