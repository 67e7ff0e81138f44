package io.gridspan.core.trace;

/** What a trace of any format may hold, so that reading it takes bounded memory. */
public final class Limits {
  public static final int TIMELINES = 250_000;
  public static final int REGIONS = 500_000;

  /** Calls that are open at once on one timeline. */
  public static final int DEPTH = 100_000;

  /** The length of one name. */
  public static final int NAME_CHARS = 1 << 20;

  /** The length of all names together. */
  public static final int ALL_NAMES_CHARS = 64 << 20;

  private Limits() {}
}
