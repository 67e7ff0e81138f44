package io.gridspan.gateway.launch;

import io.gridspan.core.job.Mpi;
import io.gridspan.core.job.Site;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one site will run, checked as far as that is possible before anything starts.
 *
 * @param launcher the launcher with all its arguments, the number of ranks among them
 */
record SitePlan(
    Mpi mpi,
    List<String> mpicc,
    List<String> launcher,
    List<String> program,
    List<String> mpiSymbols) {

  /** A program for other nodes need not exist on this one. */
  static SitePlan of(RunRequest request, Site site, boolean otherNodes) throws LaunchException {
    SearchPath path = new SearchPath(request.directory(), request.environment());
    MpiFinder finder = new MpiFinder(path, request.environment());
    SiteTools tools = request.toolsOf(site);
    List<String> ownMpicc = path.resolve(tools.mpicc(), "compiler");

    List<String> words = request.commandOf(site);
    String programName = words.get(0);
    Optional<Mpi> chosen = site.mpi();
    if (chosen.isEmpty() && programName.contains("{mpi}")) {
      chosen = Optional.of(defaultFamily(finder, ownMpicc));
    }
    programName = programName.replace("{site}", site.name());
    programName = programName.replace("{mpi}", chosen.map(Mpi::id).orElse(""));
    Program program =
        Program.find(programName, request.directory(), request.environment(), otherNodes);
    Optional<Mpi> linked = program.mpi().map(LinkedMpi::family);
    if (chosen.isPresent() && linked.isPresent() && chosen.get() != linked.get()) {
      throw new LaunchException(
          ("%s is linked with %s, but the site is to use %s; rebuild it with that MPI's mpicc, or"
                  + " write --site %s:%d:%s")
              .formatted(
                  programName,
                  linked.get().title(),
                  chosen.get().title(),
                  site.name(),
                  site.ranks(),
                  linked.get().id()));
    }
    chosen = chosen.isPresent() ? chosen : linked;
    Mpi mpi = chosen.isPresent() ? chosen.get() : defaultFamily(finder, ownMpicc);

    List<String> mpicc =
        ownMpicc.isEmpty()
            ? List.of(require(finder.compiler(mpi, program.mpi()), mpi, "mpicc", "--mpicc"))
            : ownMpicc;
    List<String> launcher =
        tools.launcher().isEmpty()
            ? List.of(
                require(finder.launcher(mpi, Path.of(mpicc.get(0))), mpi, "mpiexec", "--launcher"))
            : path.resolve(tools.launcher(), "launcher");

    List<String> command = new ArrayList<>(List.of(program.name()));
    for (String argument : words.subList(1, words.size())) {
      command.add(argument.replace("{site}", site.name()).replace("{mpi}", mpi.id()));
    }
    return new SitePlan(
        mpi,
        mpicc,
        LaunchCommand.withRanks(launcher, tools.launcherArgs(), site.ranks()),
        command,
        program.mpiSymbols());
  }

  private static Mpi defaultFamily(MpiFinder finder, List<String> ownMpicc) throws LaunchException {
    if (!ownMpicc.isEmpty()) {
      return finder.familyOf(ownMpicc);
    }
    return finder
        .defaultFamily()
        .orElseThrow(
            () ->
                new LaunchException(
                    "no MPI was found: there is no mpicc on PATH. Load an MPI module, install Open"
                        + " MPI or MPICH with its development files, or name a compiler with"
                        + " --mpicc"));
  }

  private static String require(Optional<Path> tool, Mpi mpi, String name, String option)
      throws LaunchException {
    if (tool.isEmpty()) {
      throw new LaunchException(
          "no %s of %s was found on PATH. Load its module, install it (on Debian: %s), or use %s"
              .formatted(
                  name,
                  mpi.title(),
                  mpi == Mpi.OPENMPI ? "openmpi-bin libopenmpi-dev" : "mpich libmpich-dev",
                  option));
    }
    return tool.get().toString();
  }
}
