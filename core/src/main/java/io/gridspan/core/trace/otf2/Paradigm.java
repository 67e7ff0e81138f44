package io.gridspan.core.trace.otf2;

/** Where a region comes from. */
public enum Paradigm {
  UNKNOWN(0),
  USER(1),
  MPI(4),
  MEASUREMENT_SYSTEM(6);

  final int code;

  Paradigm(int code) {
    this.code = code;
  }
}
