package io.gridspan.core.trace.text;

import io.gridspan.core.trace.Limits;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the rank from a name such as "rank-3", "MPI Rank 3" or "rank 3 (node7)". */
public final class RankNames {
  private static final Pattern RANK =
      Pattern.compile("(?i)(?:mpi[ _-]?)?rank[ _#:=-]{0,3}([0-9]{1,6})(?![0-9A-Za-z])");

  private RankNames() {}

  /** The rank, or -1 if the name gives none. */
  public static int rankOf(String name) {
    Matcher matcher = RANK.matcher(name);
    int rank = matcher.lookingAt() ? Integer.parseInt(matcher.group(1)) : -1;
    return rank < Limits.TIMELINES ? rank : -1;
  }
}
