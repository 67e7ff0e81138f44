package io.gridspan.gateway.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.gridspan.core.FilePaths;
import io.gridspan.core.job.Mpi;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Finds the compiler and the launcher of one MPI installation. */
public final class MpiFinder {
  private static final int SCRIPT_HEAD_BYTES = 16 * 1024;
  private static final int PROBE_SECONDS = 10;

  private final SearchPath path;
  private final Map<String, String> environment;

  public MpiFinder(SearchPath path, Map<String, String> environment) {
    this.path = path;
    this.environment = environment;
  }

  /** The family of the first MPI on the path. */
  public Optional<Mpi> defaultFamily() {
    for (Path folder : path.folders()) {
      for (String name : List.of("mpicc", "mpicc.openmpi", "mpicc.mpich")) {
        if (SearchPath.executable(folder.resolve(name)).isPresent()) {
          return Optional.of(familyOf(List.of(folder.resolve(name).toString())));
        }
      }
    }
    return Optional.empty();
  }

  /** The compiler of the installation that the program links, or else the first on the path. */
  public Optional<Path> compiler(Mpi family, Optional<LinkedMpi> linked) {
    Optional<Path> own =
        linked
            .flatMap(LinkedMpi::prefix)
            .flatMap(prefix -> compilerIn(prefix.resolve("bin"), family));
    if (own.isPresent()) {
      return own;
    }
    Optional<Path> first = Optional.empty();
    for (Path folder : path.folders()) {
      Optional<Path> found = compilerIn(folder, family);
      // A program that loads the system's MPI cannot run under one that brings its own library.
      boolean other =
          linked.isPresent()
              && linked.get().isTheSystems()
              && Files.exists(folder.resolveSibling("lib/libmpi.so"));
      if (found.isPresent() && !other) {
        return found;
      }
      first = first.isPresent() ? first : found;
    }
    return first;
  }

  /** The launcher beside a compiler, or else the first on the path. */
  public Optional<Path> launcher(Mpi family, Path compiler) {
    List<Path> folders = new ArrayList<>(List.of(compiler.resolveSibling("")));
    folders.addAll(path.folders());
    for (Path folder : folders) {
      for (String name : List.of("mpiexec." + family.id(), "mpiexec", "mpirun")) {
        if (SearchPath.executable(folder.resolve(name)).isPresent()) {
          return Optional.of(folder.resolve(name));
        }
      }
    }
    return Optional.empty();
  }

  /** Tells the family by the wrapper's looks where it can, since asking it takes longer. */
  public Mpi familyOf(List<String> mpicc) {
    Path file = FilePaths.real(Path.of(mpicc.get(0)));
    if (file.endsWith("opal_wrapper")) {
      return Mpi.OPENMPI;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String head = new String(in.readNBytes(SCRIPT_HEAD_BYTES), ISO_8859_1);
      if (head.startsWith("#!") && (head.contains("MPICH_CC") || head.contains("I_MPI_"))) {
        return Mpi.MPICH;
      }
      return answersAsOpenMpi(mpicc) ? Mpi.OPENMPI : Mpi.MPICH;
    } catch (IOException e) {
      // Compiling the library will fail too, and says more about why.
      return Mpi.MPICH;
    }
  }

  private Optional<Path> compilerIn(Path folder, Mpi family) {
    Optional<Path> named = SearchPath.executable(folder.resolve("mpicc." + family.id()));
    return named.isPresent()
        ? named
        : SearchPath.executable(folder.resolve("mpicc"))
            .filter(mpicc -> familyOf(List.of(mpicc.toString())) == family);
  }

  private boolean answersAsOpenMpi(List<String> mpicc) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(mpicc)).redirectErrorStream(true);
    builder.command().add("--showme:version");
    builder.environment().putAll(environment);
    Process probe = builder.start();
    try {
      probe.getOutputStream().close();
      return probe.waitFor(PROBE_SECONDS, TimeUnit.SECONDS)
          && new String(probe.getInputStream().readNBytes(SCRIPT_HEAD_BYTES), ISO_8859_1)
              .contains("Open MPI");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      probe.destroyForcibly();
    }
  }
}
