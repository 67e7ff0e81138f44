package io.gridspan.agents.build;

import io.gridspan.agents.host.Script;
import io.gridspan.agents.spool.Baseline;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.Language;
import io.gridspan.core.job.Makefiles;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.launch.Elf;
import io.gridspan.gateway.launch.LaunchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Runs make, with the chosen MPI's compilers under every name that Makefiles call them by. */
public final class MakeRecipe implements Recipe {
  private static final int MAX_PRODUCTS = 100_000;
  private static final int MAX_NAMED = 10;

  /** A compiler links if it gets a file and none of these options; else it may object to -l. */
  private static final String FIND_WHETHER_IT_LINKS =
      """
      links=
      for word; do
        case $word in
          -c | -S | -E | -M | -MM | -fsyntax-only) links= && break ;;
          -*) ;;
          *) links=yes ;;
        esac
      done\
      """;

  private final Path folder;
  private final Task.Work work;
  private final Path wrappers;
  private final String named;
  private final Optional<HeaderLibrary> library;
  private final Baseline before;

  /**
   * @param wrappers where make will find what {@link #writeWrappers} wrote
   * @param named the program, or empty for the one executable that make leaves
   */
  public MakeRecipe(
      Path folder, Task.Work work, Path wrappers, String named, Optional<HeaderLibrary> library)
      throws IOException {
    this.library = library;
    this.named = named;
    this.folder = folder;
    this.work = work;
    this.wrappers = wrappers;
    this.before = Baseline.of(folder);
  }

  /**
   * Fills a new folder with mpicc, mpif90 and the others, each of which calls the site's. They add
   * the library, so that the Makefile need not.
   */
  public static void writeWrappers(Path target, Toolchain tools, Optional<HeaderLibrary> library)
      throws IOException {
    Files.createDirectories(target);
    for (Language language : Language.values()) {
      Script wrapper = new Script().code("#!/bin/sh");
      library.ifPresent(used -> addFlags(wrapper, used));
      try {
        // The site's wrapper may itself call "mpicc", which must not lead back here.
        wrapper
            .code("PATH=${PATH#\"${0%/*}:\"}")
            .code("exec " + Words.join(tools.compiler(language)) + " \"$@\"");
      } catch (LaunchException missing) {
        wrapper.command(List.of("echo", "gridspan: " + missing.getMessage()), " >&2; exit 127");
      }
      for (String name : Toolchain.wrapperNames(language)) {
        wrapper.writeTo(target.resolve(name));
      }
    }
  }

  private static void addFlags(Script wrapper, HeaderLibrary library) {
    wrapper
        .code(FIND_WHETHER_IT_LINKS)
        .code("set -- \"$@\" " + Words.join(library.compilerFlags()))
        .code("[ -z \"$links\" ] || set -- \"$@\" " + Words.join(library.linkerFlags()));
  }

  @Override
  public void addTo(Script script) {
    library.ifPresent(used -> used.addSearchPaths(script));
    // In the environment, so that a Makefile's own choice wins.
    Map<String, String> compilers =
        new HashMap<>(
            Map.of(
                "CC", "mpicc", "CXX", "mpicxx", "FC", "mpifort", "F77", "mpifort", "F90", "mpifort",
                "MPICC", "mpicc", "MPICXX", "mpicxx", "MPIFC", "mpifort"));
    compilers.keySet().removeAll(work.environment().keySet());
    script.export(compilers).code("export PATH=" + Script.quote(wrappers) + ":\"$PATH\"");
    List<String> make = new ArrayList<>(List.of("make", "--silent"));
    List<String> paths = work.files().stream().map(Task.Input::path).toList();
    if (Collections.disjoint(paths, Makefiles.USUAL_NAMES)) {
      paths.stream()
          .filter(Makefiles::isName)
          .findFirst()
          .ifPresent(path -> make.add("--file=" + path));
    }
    script.command(make, "");
  }

  @Override
  public String program() throws LaunchException, IOException {
    if (!named.isEmpty()) {
      return named;
    }
    List<Path> made = new ArrayList<>(before.changesIn(folder, MAX_PRODUCTS).files());
    made.removeIf(
        file ->
            !Files.isExecutable(folder.resolve(file))
                || file.toString().matches(".*\\.so(\\.\\d+)*"));
    List<Path> compiled =
        made.stream().filter(file -> Elf.read(folder.resolve(file)).isPresent()).toList();
    List<Path> candidates = compiled.isEmpty() ? made : compiled;
    if (candidates.size() == 1) {
      return "./" + candidates.get(0);
    }
    throw new LaunchException(
        (candidates.isEmpty()
                ? "make left no new executable"
                : "make left several executables ("
                    + candidates.stream()
                        .limit(MAX_NAMED)
                        .map(Path::toString)
                        .collect(Collectors.joining(", "))
                    + ")")
            + "; name the program to run");
  }
}
