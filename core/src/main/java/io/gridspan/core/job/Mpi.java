package io.gridspan.core.job;

import io.gridspan.core.Texts;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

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

  /** Checks an id that a user may have left out, or written in another letter case. */
  public static String idOrEmpty(@Nullable String text) {
    String id = Texts.line(text, "the MPI", 100).toLowerCase(Locale.ROOT);
    return id.isEmpty() ? id : parse(id).id();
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
