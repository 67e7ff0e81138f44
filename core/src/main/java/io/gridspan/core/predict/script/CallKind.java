package io.gridspan.core.predict.script;

import io.gridspan.core.trace.Region;
import java.util.Locale;
import java.util.regex.Pattern;

/** What a function's name says of it. */
enum CallKind {
  /** The program's own, or one that only reads the clock, as busy loops do. */
  WORK(""),
  INIT("init|init_thread"),
  FINALIZE("finalize"),
  /** It waits, or is repeated in order to wait, for a message that a later call takes. */
  POLL("test(any|all|some)?|i?m?probe|parrived|request_get_status.*"),
  SYNCHRONOUS_SEND("i?ssend"),
  BUFFERED_SEND("i?bsend"),
  NONBLOCKING_SEND("ir?send|start(all)?"),
  NEIGHBOURS("i?neighbor_.*"),
  /** It is collective, whether or not the trace has a record of that. */
  COLLECTIVE(
      "barrier|bcast|(all)?gatherv?|scatterv?|alltoall[vw]?|(all)?reduce|reduce_scatter.*"
          + "|(ex)?scan|comm_(dup.*|split.*|create)|cart_(create|sub)|(dist_)?graph_create.*"
          + "|intercomm_(create|merge)"),
  ONE_SIDED("win_.*|r?(put|get|accumulate|get_accumulate)|fetch_and_op|compare_and_swap"),
  FILE("file_.*"),
  OTHER(".*");

  private static final Pattern DECORATION = Pattern.compile("^p?mpix?_|(_c|_f08|_)+$");
  private static final int LONGEST_NAME = 64;

  @SuppressWarnings("ImmutableEnumChecker") // A pattern does not change.
  private final Pattern names;

  CallKind(String names) {
    this.names = Pattern.compile(names);
  }

  static CallKind of(Region region) {
    if (!region.isMpi() || region.name().length() > LONGEST_NAME) {
      return WORK;
    }
    String name = DECORATION.matcher(region.name().toLowerCase(Locale.ROOT)).replaceAll("");
    for (CallKind kind : values()) {
      if (kind.names.matcher(name).matches()) {
        return name.equals("wtime") ? WORK : kind;
      }
    }
    return OTHER;
  }
}
