package io.gridspan.core.job;

import java.util.Locale;
import java.util.Optional;

/** The languages whose sources a site compiles without a Makefile. */
public enum Language {
  C("C"),
  CXX("C++"),
  FORTRAN("Fortran");

  private final String title;

  Language(String title) {
    this.title = title;
  }

  /** The name in a sentence. */
  public String title() {
    return title;
  }

  /** Goes by the file's ending, in either letter case. */
  public static Optional<Language> of(String path) {
    int dot = path.lastIndexOf('.');
    return switch (dot < 0 ? "" : path.substring(dot + 1).toLowerCase(Locale.ROOT)) {
      case "c" -> Optional.of(C);
      case "cc", "cpp", "cxx", "c++" -> Optional.of(CXX);
      case "f", "for", "f77", "f90", "f95", "f03", "f08" -> Optional.of(FORTRAN);
      default -> Optional.empty();
    };
  }
}
