package io.gridspan.core.trace.otf2;

/** The definition records that mean something to gridspan, and the codes in their fields. */
final class DefinitionType {
  static final int CLOCK = 5;
  static final int STRING = 10;
  static final int TREE_NODE = 12;
  static final int LOCATION_GROUP = 13;
  static final int LOCATION = 14;
  static final int REGION = 15;
  static final int GROUP = 18;
  static final int COMM = 22;
  static final int TREE_NODE_DOMAIN = 27;
  static final int CALLING_CONTEXT = 34;
  static final int INTER_COMM = 43;

  // In a location's own file.
  static final int MAPPING = 5;
  static final int CLOCK_OFFSET = 6;

  // Kinds of location group and of location.
  static final int NO_PROCESS = 0;
  static final int PROCESS = 1;
  static final int CPU_THREAD = 1;

  // Kinds of group, and the codes that they had before OTF2 1.2, which a record still begins with.
  static final int COMM_LOCATIONS = 4;
  static final int COMM_GROUP = 5;
  static final int COMM_SELF = 6;
  static final int OLD_MPI_GROUP = 4;
  static final int OLD_MPI_SELF = 5;
  static final int OLD_MPI_LOCATIONS = 6;

  // Classes of system tree node.
  static final String SITE_CLASS = "site";
  static final String HOST_CLASS = "node";
  static final String MACHINE_CLASS = "machine";

  private DefinitionType() {}
}
