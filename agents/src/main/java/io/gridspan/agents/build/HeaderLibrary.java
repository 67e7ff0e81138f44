package io.gridspan.agents.build;

import io.gridspan.agents.host.Script;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.Language;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.launch.LaunchException;
import io.gridspan.gateway.library.ProgramSources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What stands behind gridspan.h and the Fortran module, compiled for a job that uses them. It is an
 * archive, so a job that brings these sources itself links its own.
 */
public final class HeaderLibrary {
  private static final String PRODUCTS = SourceRecipe.OBJECTS + "/gridspan";
  private static final Pattern USE =
      Pattern.compile(
          "\\bgridspan(\\.h|_update|_farm_open|_err_lost|_region_begin)\\b",
          Pattern.CASE_INSENSITIVE);

  private final Path sources;
  private final Path products;
  private final List<String> units;
  private final boolean needsModule;

  private HeaderLibrary(Path sources, Path products, List<String> units, boolean needsModule) {
    this.sources = sources;
    this.products = products;
    this.units = units;
    this.needsModule = needsModule;
  }

  /** A folder as this process sees it, and as the build will. */
  public record Place(Path here, Path inBuild) {}

  /** Writes the sources into a new folder, unless the job has no use for them. */
  public static Optional<HeaderLibrary> forJob(Place job, List<Task.Input> files, Place sources)
      throws IOException {
    boolean used = false;
    boolean usesModule = false;
    boolean definesModule = false;
    for (Task.Input file : files) {
      Optional<Language> language = Language.of(file.path());
      if (language.isEmpty() && !SourceRecipe.HEADER.matcher(file.path()).matches()) {
        continue;
      }
      String text = TextFiles.text(job.here().resolve(file.path()));
      used |= USE.matcher(text).find();
      // A header may be Fortran's, by an include line.
      if (language.orElse(Language.FORTRAN) == Language.FORTRAN) {
        Source source = Source.scan(file.path(), Language.FORTRAN, text);
        usesModule |= source.uses().contains("gridspan");
        definesModule |= source.defines().contains("gridspan");
      }
    }
    boolean needsModule = usesModule && !definesModule;
    if (!used && !needsModule) {
      return Optional.empty();
    }
    List<String> names = ProgramSources.writeTo(sources.here());
    for (Task.Input file : files) {
      replaceIfCopy(job.here().resolve(file.path()), sources.here().resolve(ProgramSources.HEADER));
    }
    return Optional.of(
        new HeaderLibrary(
            sources.inBuild(),
            job.inBuild().resolve(PRODUCTS),
            names.stream().filter(name -> name.endsWith(".c")).toList(),
            needsModule));
  }

  /** A copy of the header alone may be partial, or of another version than what is linked. */
  static void replaceIfCopy(Path file, Path header) throws IOException {
    if (file.endsWith(ProgramSources.HEADER)
        && !liesAmongSources(file)
        && TextFiles.text(file).contains("gridspan_update")) {
      FileTime time = Files.getLastModifiedTime(file);
      Files.write(file, Files.readAllBytes(header));
      Files.setLastModifiedTime(file, time);
    }
  }

  /** Whether its folder holds what {@code gridspan header} writes. */
  static boolean liesAmongSources(Path file) {
    return Files.exists(file.resolveSibling("gridspan_library.h"));
  }

  /** Adds the commands that make the archive. They come before the job's own. */
  public void addTo(Script script, Toolchain tools) throws LaunchException {
    script.command(List.of("mkdir", "-p", products.toString()), " || exit");
    List<String> commands = new ArrayList<>(List.of("cd " + Script.quote(products)));
    List<String> compile = new ArrayList<>(tools.compiler(Language.C));
    compile.addAll(List.of("-std=c11", "-O1", "-fPIC", "-c"));
    units.forEach(unit -> compile.add(sources.resolve(unit).toString()));
    commands.add(Words.join(compile));
    if (needsModule) {
      commands.add(
          Words.join(tools.compiler(Language.FORTRAN))
              + " -O1 -fPIC -c "
              + Script.quote(sources.resolve(ProgramSources.FORTRAN_MODULE)));
    }
    commands.add("ar rcs libgridspan.a ./*.o");
    script.code("(" + String.join(" && ", commands) + ") || exit");
  }

  /** For a Makefile that calls a compiler by another name than the MPI's, and adds -lgridspan. */
  void addSearchPaths(Script script) {
    script.code("export CPATH=" + Script.quote(sources) + "\"${CPATH:+:$CPATH}\"");
    script.code(
        "export LIBRARY_PATH=" + Script.quote(products) + "\"${LIBRARY_PATH:+:$LIBRARY_PATH}\"");
  }

  List<String> compilerFlags() {
    return List.of("-I" + sources, "-I" + products);
  }

  /** Older C libraries keep dlsym in libdl. */
  List<String> linkerFlags() {
    return List.of("-L" + products, "-lgridspan", "-ldl");
  }
}
