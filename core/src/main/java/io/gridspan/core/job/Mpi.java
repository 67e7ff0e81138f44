package io.gridspan.core.job;

import java.util.Locale;

/** A family of MPI libraries that share an interface. Intel and Cray MPI count as MPICH. */
public enum Mpi {
  OPENMPI("Open MPI"),
  MPICH("MPICH");

  private final String title;

  Mpi(String title) {
    this.title = title;
  }

  /** The name on a command line, which also replaces {@code {mpi}}. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The name in a sentence. */
  public String title() {
    return title;
  }

  public static Mpi parse(String text) {
    for (Mpi mpi : values()) {
      if (mpi.id().equals(text)) {
        return mpi;
      }
    }
    throw new IllegalArgumentException("the MPI must be openmpi or mpich, not '" + text + "'");
  }
}
