package io.gridspan.core.job;

import java.util.List;

/** The names by which a job's Makefile is known. */
public final class Makefiles {
  /** Those that make finds by itself. */
  public static final List<String> USUAL_NAMES = List.of("GNUmakefile", "makefile", "Makefile");

  private Makefiles() {}

  /** In any letter case, since Windows keeps none. */
  public static boolean isName(String name) {
    return USUAL_NAMES.stream().anyMatch(name::equalsIgnoreCase);
  }
}
