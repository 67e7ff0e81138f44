package io.gridspan.core.agent;

import io.gridspan.core.Texts;
import java.util.List;

/**
 * What an agent finds where it runs, after the site's set-up lines.
 *
 * @param version of gridspan
 * @param mpis the default one first
 * @param sandboxProblem why jobs cannot run under bubblewrap here; empty if they can
 * @param partitions Slurm's; empty where there is no Slurm
 * @param problem what else the site's owner should mend, such as set-up lines that fail
 */
public record Machine(
    String host,
    String version,
    int cores,
    long memoryBytes,
    List<InstalledMpi> mpis,
    String sandboxProblem,
    List<Partition> partitions,
    String problem) {
  public static final int MAX_TEXT = 4000;

  public Machine {
    host = Texts.line(host, "the host's name", 255);
    version = Texts.line(version, "the version", 100);
    mpis = Texts.list(mpis, "the list of MPIs", 16);
    sandboxProblem = Texts.lines(sandboxProblem, "the sandbox's problem", MAX_TEXT);
    partitions = Texts.list(partitions, "the list of partitions", 1000);
    problem = Texts.lines(problem, "the problem", MAX_TEXT);
  }

  /**
   * One MPI.
   *
   * @param id openmpi or mpich
   * @param title as in "Open MPI 4.1.4"
   */
  public record InstalledMpi(String id, String title) {
    public InstalledMpi {
      id = Texts.line(id, "an MPI's id", 20);
      title = Texts.line(title, "an MPI's title", 200);
    }
  }

  /**
   * One partition of Slurm.
   *
   * @param timeLimit in Slurm's words
   */
  public record Partition(
      String name, boolean isDefault, int cores, int idleCores, String timeLimit) {
    public Partition {
      name = Texts.line(name, "a partition's name", 200);
      timeLimit = Texts.line(timeLimit, "a partition's time limit", 100);
    }
  }
}
