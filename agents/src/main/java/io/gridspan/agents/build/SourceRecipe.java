package io.gridspan.agents.build;

import io.gridspan.agents.host.Script;
import io.gridspan.core.agent.Task;
import io.gridspan.core.job.Language;
import io.gridspan.core.job.Words;
import io.gridspan.gateway.launch.LaunchException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Compiles every source file, and links them all into one program. */
public final class SourceRecipe implements Recipe {
  static final String OBJECTS = ".gridspan-build";
  static final Pattern HEADER = Pattern.compile("(?i).*\\.(h|hh|hpp|hxx|inc|fh)");

  private static final int MAX_INCLUDE_FOLDERS = 200;

  /** Endings that compilers agree on. Capital letters ask for Fortran's preprocessor. */
  private static final Pattern USUAL_ENDING =
      Pattern.compile(".*\\.(c|cc|cpp|cxx|[fF](90|95|03|08)?)");

  private static final Pattern FIXED_FORM = Pattern.compile("(?i).*\\.(for|f77)");

  /** Old MPI programs pass one routine buffers of several types, which GNU Fortran 10 refuses. */
  private static final String GNU_FORTRAN_FLAGS =
      "-fallow-argument-mismatch -ffree-line-length-none";

  private final Path folder;
  private final Task.Work work;
  private final Toolchain tools;
  private final Optional<HeaderLibrary> library;

  public SourceRecipe(
      Path folder, Task.Work work, Toolchain tools, Optional<HeaderLibrary> library) {
    this.folder = folder;
    this.work = work;
    this.tools = tools;
    this.library = library;
  }

  @Override
  public void addTo(Script script) throws LaunchException, IOException {
    List<Source> sources = sources();
    Set<Language> languages = EnumSet.noneOf(Language.class);
    sources.forEach(source -> languages.add(source.language()));
    boolean fortran = languages.contains(Language.FORTRAN);
    boolean cxx = languages.contains(Language.CXX);
    List<String> flags = compilerFlags();
    script.code("failed=; dialect=; mkdir -p " + OBJECTS + " || exit");
    if (fortran) {
      script.command(
          tools.compiler(Language.FORTRAN),
          " %s -E -cpp -x f95 /dev/null >/dev/null 2>&1 && dialect='%1$s'"
              .formatted(GNU_FORTRAN_FLAGS));
    }
    List<String> link =
        new ArrayList<>(
            tools.compiler(fortran ? Language.FORTRAN : cxx ? Language.CXX : Language.C));
    for (int i = 0; i < sources.size(); i++) {
      Source source = sources.get(i);
      String object = OBJECTS + "/" + i + ".o";
      List<String> words = new ArrayList<>(flags);
      if (fortran && source.language() == Language.CXX) {
        // Fortran's wrapper does not link the old C++ bindings that mpi.h would ask for.
        words.addAll(List.of("-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"));
      }
      words.addAll(List.of("-c", withUsualEnding(source, script), "-o", object));
      String dialect = source.language() == Language.FORTRAN ? " $dialect " : " ";
      // A missing module would only add errors of its own; other files' errors are worth seeing.
      String onFailure = source.defines().isEmpty() ? " || failed=1" : " || exit";
      script.command(tools.compiler(source.language()), dialect + Words.join(words) + onFailure);
      link.add(object);
    }
    link.addAll(List.of("-o", program()));
    link.addAll(work.compilerFlags());
    library.map(HeaderLibrary::linkerFlags).ifPresent(link::addAll);
    link.addAll(
        fortran && cxx ? List.of("-lstdc++", "-lm", "-lpthread") : List.of("-lm", "-lpthread"));
    script.code("[ -z \"$failed\" ] || exit 1").command(link, "");
  }

  @Override
  public String program() {
    return "./" + OBJECTS + "/program";
  }

  /** The sources among a job's files. */
  static List<Source> scan(Path folder, List<String> paths) throws IOException {
    List<Source> sources = new ArrayList<>();
    for (String path : paths) {
      Optional<Language> language = Language.of(path);
      // macOS puts a binary "._NAME" beside each file of an archive.
      if (language.isPresent() && !("/" + path).contains("/._")) {
        sources.add(Source.scan(path, language.get(), TextFiles.text(folder.resolve(path))));
      }
    }
    return sources;
  }

  /** Names the job's folder, and each that holds a header. */
  static List<String> includeFlags(List<String> paths) {
    List<String> flags = new ArrayList<>(List.of("-I."));
    paths.stream()
        .filter(path -> path.contains("/") && HEADER.matcher(path).matches())
        .map(path -> "-I./" + path.substring(0, path.lastIndexOf('/')))
        .distinct()
        .limit(MAX_INCLUDE_FOLDERS)
        .forEach(flags::add);
    return flags;
  }

  private List<String> paths() {
    return work.files().stream().map(Task.Input::path).toList();
  }

  private List<Source> sources() throws IOException, LaunchException {
    List<Source> sources = scan(folder, paths());
    if (sources.isEmpty()) {
      throw new LaunchException("the job has no C, C++ or Fortran file to compile");
    }
    return Source.inOrder(sources);
  }

  /** The user's come last, and so win. */
  private List<String> compilerFlags() {
    List<String> flags = new ArrayList<>(List.of("-O2"));
    flags.addAll(includeFlags(paths()));
    library.map(HeaderLibrary::compilerFlags).ifPresent(flags::addAll);
    flags.addAll(work.compilerFlags());
    return flags;
  }

  /**
   * The name to give the compiler: never taken for an option, and of a copy if the ending is rare.
   */
  private static String withUsualEnding(Source source, Script script) {
    String path =
        Character.isLetterOrDigit(source.path().charAt(0)) ? source.path() : "./" + source.path();
    if (USUAL_ENDING.matcher(path).matches()) {
      return path;
    }
    String ending =
        switch (source.language()) {
          case C -> ".c";
          case CXX -> ".cpp";
          case FORTRAN -> FIXED_FORM.matcher(path).matches() ? ".F" : ".F90";
        };
    script.command(List.of("cp", path, path + ending), " || exit");
    return path + ending;
  }
}
