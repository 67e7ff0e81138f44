package io.gridspan.gateway.launch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The user's program, found and fit to be preloaded into.
 *
 * @param name what the keeper passes to execvp
 * @param mpi absent for a script, or a program that loads its MPI later
 * @param mpiSymbols what its own file takes from an MPI, among other names
 */
public record Program(String name, Optional<LinkedMpi> mpi, List<String> mpiSymbols) {

  /** Looks on PATH and then, as mpiexec does, in the job's directory. */
  public static Program find(
      String name, Path directory, Map<String, String> environment, boolean otherNodes)
      throws LaunchException {
    Optional<Path> onPath = new SearchPath(directory, environment).find(name);
    Path file = onPath.orElse(directory.resolve(name));
    if (name.isEmpty() || !Files.exists(file)) {
      if (otherNodes) {
        return new Program(name, Optional.empty(), List.of());
      }
      throw new LaunchException(
          LaunchException.NOT_FOUND,
          "the program "
              + name
              + " was not found"
              + (name.contains("/") ? "" : " here or on PATH"));
    }
    if (SearchPath.executable(file).isEmpty()) {
      throw new LaunchException(
          LaunchException.NOT_EXECUTABLE,
          "the program "
              + name
              + (Files.isDirectory(file)
                  ? " is a directory"
                  : " is not executable; compile it, or run chmod +x on it"));
    }
    Optional<Elf> elf = Elf.read(file);
    if (elf.isPresent() && !elf.get().hasInterpreter()) {
      throw new LaunchException(
          name
              + " is statically linked, so gridspan cannot come between it and its MPI; link it"
              + " again without -static");
    }
    return new Program(
        onPath.isPresent() ? name : "./" + name,
        elf.flatMap(found -> LinkedMpi.of(file, found, environment)),
        elf.map(Elf::mpiSymbols).orElse(List.of()));
  }
}
