package io.gridspan.gateway.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One way to compile the sources: with this compiler, against its MPI, with these flags. */
final class LibraryBuild {
  private static final String MPI_INCLUDES = "base/site_mpi.h";
  private static final List<String> COMMON_FLAGS =
      List.of("-std=c11", "-O2", "-g1", "-D_GNU_SOURCE");
  private static final List<String> SHARED_FLAGS = List.of("-fPIC", "-fvisibility=hidden");

  private final Sources sources;
  private final MpiCompiler compiler;
  private final List<String> extraFlags;
  private final List<String> shownWords;
  private final String preprocessedHeader;

  /** Asks the compiler about its MPI, using {@code scratch} for a moment. */
  LibraryBuild(Sources sources, MpiCompiler compiler, List<String> extraFlags, Path scratch)
      throws IOException {
    this.sources = sources;
    this.compiler = compiler;
    this.extraFlags = List.copyOf(extraFlags);
    this.shownWords = compiler.shownWords(scratch);
    Path probe = Files.createTempFile(scratch, "probe", ".c");
    try {
      // The macros put the MPI's version into the output, and so into the key.
      String versions =
          "MPICH_VERSION OMPI_MAJOR_VERSION OMPI_MINOR_VERSION OMPI_RELEASE_VERSION\n";
      Files.writeString(probe, sources.read(MPI_INCLUDES) + versions);
      this.preprocessedHeader =
          compiler.run(scratch, List.of("-E", "-P", "-w", probe.toString()), "read mpi.h");
    } finally {
      Files.delete(probe);
    }
  }

  MpiHeader header() {
    return new MpiHeader(preprocessedHeader);
  }

  /** Equal keys give interchangeable results. */
  String key() {
    return CacheFolders.key(
        sources.fingerprint(),
        System.getProperty("os.arch"),
        shownWords.toString(),
        extraFlags.toString(),
        preprocessedHeader);
  }

  /** Writes the sources into {@code directory} and compiles them to {@code result}. */
  void compile(Path directory, Library result) throws IOException {
    GeneratedSources generated = new GeneratedSources(FunctionTable.of(sources), header());
    List<String> units = sources.unpack(directory, generated.files());
    Files.writeString(Refusals.fileOf(result), generated.refusals());

    List<String> keeper = arguments(result.keeper());
    keeper.add("-Wl,--as-needed");
    extraFlags.stream().filter(flag -> flag.startsWith("-W")).forEach(keeper::add);
    keeper.addAll(Product.KEEPER.unitsAmong(units));
    keeper.add("-pthread");
    compiler.run(directory, keeper, "compile gridspan's keeper");

    List<String> own = Product.LIBRARY.unitsAmong(units);
    List<String> objects = ParallelUnits.compile(own, unit -> compileUnit(directory, unit));
    compiler.run(directory, shared(result.sharedObject(), objects), "link libgridspan");
  }

  private void compileUnit(Path directory, String unit) throws IOException {
    List<String> words = arguments(Path.of(ParallelUnits.objectOf(unit)));
    words.addAll(SHARED_FLAGS);
    extraFlags.stream().filter(flag -> !flag.matches("-(Wl,|l|L).*")).forEach(words::add);
    words.addAll(List.of("-pthread", "-c", unit));
    compiler.run(directory, words, "compile libgridspan");
  }

  /** The same for the library that is preloaded before libgridspan when a job is recorded. */
  void compileRecorder(Path directory, Path result) throws IOException {
    Map<String, String> generated =
        new GeneratedSources(FunctionTable.of(sources), header())
            .recorderFiles(new CallTable(sources.read(CallTable.PATH)));
    List<String> words =
        new ArrayList<>(Product.RECORDER.unitsAmong(sources.unpack(directory, generated)));
    // Hundreds of wrappers compile in half the time.
    words.add("-O1");
    compiler.run(directory, shared(result, words), "compile gridspan's recorder");
  }

  private List<String> shared(Path output, List<String> units) {
    List<String> library = arguments(output);
    // The library reaches MPI through dlsym alone, so a linker would otherwise drop it.
    library.addAll(List.of("-shared", "-Wl,--no-as-needed"));
    library.addAll(SHARED_FLAGS);
    shownWords.stream()
        .filter(word -> word.startsWith("-L/"))
        .forEach(word -> library.add("-Wl,-rpath," + word.substring(2)));
    library.addAll(extraFlags);
    library.addAll(units);
    library.addAll(List.of("-pthread", "-ldl"));
    return library;
  }

  private static List<String> arguments(Path output) {
    List<String> arguments = new ArrayList<>(COMMON_FLAGS);
    arguments.addAll(List.of("-I.", "-o", output.toString()));
    return arguments;
  }
}
