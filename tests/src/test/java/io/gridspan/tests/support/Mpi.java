package io.gridspan.tests.support;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/**
 * An MPI to test with: Debian's, unless the property gridspan.prefixes names another of its kind.
 */
public enum Mpi {
  OPENMPI,
  MPICH;

  public Mpi other() {
    return this == OPENMPI ? MPICH : OPENMPI;
  }

  public Optional<Path> prefix() {
    return Arrays.stream(System.getProperty("gridspan.prefixes", "").split(":"))
        .filter(prefix -> !prefix.isEmpty())
        .map(Path::of)
        .filter(prefix -> Files.exists(prefix.resolve("bin/ompi_info")) == (this == OPENMPI))
        .findFirst();
  }

  /** This MPI's mpicc, mpifort or mpiexec. */
  public String tool(String name) {
    return prefix()
        .map(prefix -> prefix.resolve("bin/" + name).toString())
        .orElse(name + "." + this);
  }

  /** The name that --site takes. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
