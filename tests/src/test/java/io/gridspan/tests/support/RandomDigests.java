package io.gridspan.tests.support;

import java.util.List;

/** What random.c and random_files.c print, and what the first should print. */
public final class RandomDigests {
  private RandomDigests() {}

  public static List<String> in(String output) {
    return output.lines().filter(line -> line.contains("digest")).toList();
  }

  public static List<String> ofPlainMpi(Workspace here, int ranks, int seed, int steps) {
    Command mpiexec = here.plainMpi(ranks, Programs.c("random")).add(seed, steps);
    return in(withSoundCollectives(mpiexec).run().passedOn(ranks).out());
  }

  /** Open MPI's tuned collectives hang when the ranks describe the same data by different types. */
  public static Command withSoundCollectives(Command command) {
    return command.env("OMPI_MCA_coll", "basic,libnbc,self");
  }
}
