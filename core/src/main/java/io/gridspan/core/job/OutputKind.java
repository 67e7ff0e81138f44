package io.gridspan.core.job;

/** The streams that each site of a job writes. */
public enum OutputKind {
  /** What the compilers or make said; empty after a build without warnings. */
  BUILD,
  STDOUT,
  /** The program's standard error, and what gridspan has to tell while the job runs. */
  STDERR;

  /**
   * Stands for the site in what an elastic job's build as WebAssembly said. No site has a space.
   */
  public static final String PORTABLE_NODES = "portable nodes";
}
