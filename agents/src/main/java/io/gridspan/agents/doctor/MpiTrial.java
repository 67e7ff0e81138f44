package io.gridspan.agents.doctor;

import io.gridspan.agents.host.Finished;
import io.gridspan.agents.host.SiteEnvironment;
import io.gridspan.core.FileTrees;
import io.gridspan.core.Folders;
import io.gridspan.core.job.Mpi;
import io.gridspan.gateway.launch.LaunchCommand;
import io.gridspan.gateway.launch.MpiFinder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Compiles a program with each MPI that a job would find, and runs it on two ranks. */
final class MpiTrial {
  private static final Duration LIMIT = Duration.ofSeconds(30);
  private static final String PROGRAM =
      """
      #include <mpi.h>
      #include <stdio.h>
      int main(int argc, char **argv) {
          int ranks;
          MPI_Init(&argc, &argv);
          MPI_Comm_size(MPI_COMM_WORLD, &ranks);
          printf("world of %d\\n", ranks);
          return MPI_Finalize();
      }
      """;

  private final SiteEnvironment site;
  private final MpiFinder finder;
  private final Path cache;

  MpiTrial(SiteEnvironment site, Path cache) {
    this.site = site;
    this.cache = cache;
    finder = new MpiFinder(site.path(), site.variables());
  }

  /**
   * The compiler's finding and each MPI's. One MPI is enough, and it may bring its own compiler.
   */
  List<Finding> run() throws IOException, InterruptedException {
    List<Finding> findings = new ArrayList<>();
    Path work = workFolder();
    try {
      Files.writeString(work.resolve("trial.c"), PROGRAM);
      for (Mpi family : Mpi.values()) {
        findings.add(tryOut(family, work));
      }
    } finally {
      FileTrees.delete(work);
    }
    boolean enough = findings.stream().anyMatch(found -> found.status() != Finding.Status.MISSING);
    findings.add(0, compiler());
    return enough ? findings.stream().map(Finding::softened).toList() : findings;
  }

  /** In the cache, where jobs' programs are too. If that is unfit, its own check says so. */
  private Path workFolder() throws IOException {
    try {
      if (Folders.allowsExecution(cache)) {
        return Files.createTempDirectory(cache, "doctor");
      }
    } catch (IOException unfit) {
      // The temporary directory may do.
    }
    return Files.createTempDirectory("gridspan-doctor");
  }

  private Finding compiler() {
    Optional<Path> found = site.path().find("cc").or(() -> site.path().find("gcc"));
    return found.isPresent()
        ? Finding.ok("compiler", found.get().toString())
        : Finding.missing(
            "compiler",
            "there is no cc on PATH",
            "load a compiler's module, or apt-get install gcc libc6-dev");
  }

  private Finding tryOut(Mpi family, Path work) throws IOException, InterruptedException {
    String name = family.id();
    String install =
        "load its module, or apt-get install "
            + (family == Mpi.OPENMPI ? "openmpi-bin libopenmpi-dev" : "mpich libmpich-dev");
    Optional<Path> mpicc = finder.compiler(family, Optional.empty());
    if (mpicc.isEmpty()) {
      return Finding.missing(
          name, "there is no mpicc of " + family.title() + " on PATH; one MPI is enough", install);
    }
    String program = work.resolve(name).toString();
    Finished built =
        Finished.run(
            List.of(mpicc.get().toString(), work.resolve("trial.c").toString(), "-o", program),
            site.variables(),
            LIMIT);
    if (built.status() != 0) {
      return Finding.missing(
          name,
          mpicc.get() + " does not compile: " + built.complaint(),
          "it needs its C compiler and headers; " + install);
    }
    Optional<Path> launcher = finder.launcher(family, mpicc.get());
    String own =
        "name the site's own with --launcher or the setting 'launcher', as 'srun --mpi=pmix'";
    if (launcher.isEmpty()) {
      return Finding.missing(
          name, "there is no mpiexec for " + mpicc.get(), install + "; or " + own);
    }
    if (!Files.isExecutable(Path.of(program))) {
      return Finding.warning(
          name, mpicc.get() + " compiles, but no folder allows a trial run", "mend the cache");
    }
    Map<String, String> environment = new HashMap<>(site.variables());
    LaunchCommand.configureOpenMpi(environment, Optional.empty(), true);
    Finished ran =
        Finished.run(List.of(launcher.get().toString(), "-n", "2", program), environment, LIMIT);
    if (ran.status() != 0) {
      return Finding.missing(
          name,
          launcher.get() + " does not run two ranks: " + ran.complaint(),
          "on a cluster, try again inside an allocation, or " + own);
    }
    return ran.out().lines().filter("world of 2"::equals).count() == 2
        ? Finding.ok(name, mpicc.get() + " compiles, and " + launcher.get() + " runs two ranks")
        : Finding.missing(
            name,
            launcher.get() + " does not join two ranks into one world",
            "put the launcher of the same MPI as " + mpicc.get() + " on PATH, or " + own);
  }
}
