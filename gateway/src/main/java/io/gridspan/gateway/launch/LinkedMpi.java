package io.gridspan.gateway.launch;

import io.gridspan.core.FilePaths;
import io.gridspan.core.job.Mpi;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The MPI that a program links, directly or through its libraries.
 *
 * @param library the file that the loader will take, if it was found
 */
public record LinkedMpi(Mpi family, Optional<Path> library) {
  private static final int MAX_LIBRARIES = 400;
  private static final List<Path> SYSTEM_FOLDERS =
      Stream.of(
              "/usr/lib/x86_64-linux-gnu",
              "/usr/lib/aarch64-linux-gnu",
              "/usr/lib/powerpc64le-linux-gnu",
              "/usr/lib64",
              "/usr/lib",
              "/usr/local/lib")
          .map(Path::of)
          .toList();
  private static final Pattern OPEN_MPI =
      Pattern.compile("libmpi\\.so\\.[2-9]0|libmpi_(mpifh|usempi\\w*)\\.so.*");
  private static final Pattern MPICH =
      Pattern.compile("libmpi\\.so\\.12|lib(mpich|mpifort|mpi_(cray|gnu|intel|nvidia))\\w*\\.so.*");

  /** A file whose needs are still to be searched, with the RPATH of those that led to it. */
  private record Pending(Path file, Elf elf, List<Path> inherited) {}

  static Optional<Mpi> familyOf(String library) {
    if (OPEN_MPI.matcher(library).matches()) {
      return Optional.of(Mpi.OPENMPI);
    }
    return MPICH.matcher(library).matches() ? Optional.of(Mpi.MPICH) : Optional.empty();
  }

  /** Searches breadth first, as the loader does. */
  static Optional<LinkedMpi> of(Path program, Elf elf, Map<String, String> environment) {
    List<String> libraryPath = List.of(environment.getOrDefault("LD_LIBRARY_PATH", "").split(":"));
    Set<String> seen = new HashSet<>();
    Deque<Pending> queue = new ArrayDeque<>(List.of(new Pending(program, elf, List.of())));
    while (!queue.isEmpty() && seen.size() < MAX_LIBRARIES) {
      Pending next = queue.remove();
      List<Path> rpath = folders(next.elf.rpath(), next.file);
      rpath.addAll(next.inherited);
      List<Path> folders = new ArrayList<>(next.elf.runpath().isEmpty() ? rpath : List.of());
      folders.addAll(folders(libraryPath, next.file));
      folders.addAll(folders(next.elf.runpath(), next.file));
      folders.addAll(SYSTEM_FOLDERS);
      for (String name : next.elf.needed()) {
        Optional<Mpi> family = familyOf(name);
        if (family.isPresent()) {
          return Optional.of(new LinkedMpi(family.get(), locate(name, folders)));
        }
      }
      for (String name : next.elf.needed()) {
        Optional<Path> file = seen.add(name) ? locate(name, folders) : Optional.empty();
        file.flatMap(Elf::read)
            .ifPresent(found -> queue.add(new Pending(file.get(), found, rpath)));
      }
    }
    return Optional.empty();
  }

  private static List<Path> folders(List<String> entries, Path owner) {
    String origin = String.valueOf(FilePaths.real(owner).getParent());
    List<Path> folders = new ArrayList<>();
    for (String entry : entries) {
      if (!entry.isEmpty()) {
        folders.add(Path.of(entry.replace("${ORIGIN}", origin).replace("$ORIGIN", origin)));
      }
    }
    return folders;
  }

  private static Optional<Path> locate(String name, List<Path> folders) {
    return folders.stream().map(folder -> folder.resolve(name)).filter(Files::exists).findFirst();
  }

  /**
   * Forgets the library unless it is the system's or its installation is on the path. Otherwise a
   * stranger's program could choose the mpicc that is run, by its run path.
   */
  public LinkedMpi limitedTo(SearchPath path) {
    LinkedMpi real = new LinkedMpi(family, library.map(FilePaths::real));
    List<Path> folders = path.folders().stream().map(FilePaths::real).toList();
    boolean trusted =
        real.prefix()
            .map(prefix -> folders.contains(prefix.resolve("bin")))
            .orElse(real.library.filter(file -> file.startsWith("/usr")).isPresent());
    return trusted ? real : new LinkedMpi(family, Optional.empty());
  }

  boolean isTheSystems() {
    return library.isPresent() && prefix().isEmpty();
  }

  /** The installation that holds the library, unless that is the system's. */
  Optional<Path> prefix() {
    return library
        .map(file -> FilePaths.real(file).getParent())
        .map(Path::getParent)
        .filter(prefix -> !prefix.equals(Path.of("/usr")) && !prefix.equals(Path.of("/")))
        .filter(prefix -> Files.isDirectory(prefix.resolve("bin")));
  }
}
