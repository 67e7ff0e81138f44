package io.gridspan.core.trace;

/** What a call is a call of: a function, a marked stretch of code or a state. */
public record Region(String name, boolean isMpi) {
  /** For formats that have nothing but the name to go by. */
  public static Region named(String name) {
    return new Region(
        name,
        name.regionMatches(true, 0, "MPI_", 0, 4) || name.regionMatches(true, 0, "PMPI_", 0, 5));
  }
}
