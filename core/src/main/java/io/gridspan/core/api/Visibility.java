package io.gridspan.core.api;

/** Who sees a trace or a virtual experiment. */
public enum Visibility {
  /** Its owner, and administrators. */
  PRIVATE,
  /** Every account. */
  PUBLIC
}
