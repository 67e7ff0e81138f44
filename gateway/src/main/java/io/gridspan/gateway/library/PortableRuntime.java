package io.gridspan.gateway.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** libgridspan over solo, compiled to WebAssembly: all of a module but the job's own code. */
public final class PortableRuntime {
  /** For every C file of a module. Browsers have had these features since 2021; Java lacks SIMD. */
  public static final List<String> TARGET_FLAGS =
      List.of(
          "--target=wasm32-wasi",
          "-mnontrapping-fptoint",
          "-msign-ext",
          "-DGRIDSPAN_PORTABLE",
          "-D_WASI_EMULATED_GETPID",
          "-D_WASI_EMULATED_MMAN",
          "-D_WASI_EMULATED_PROCESS_CLOCKS",
          "-D_WASI_EMULATED_SIGNAL");

  /** In the runtime's folder: the object to link, and the headers that a program may include. */
  public static final String OBJECT = "runtime.o";

  public static final String HEADERS = "include";

  /** Empty headers that wasi-libc lacks, so that a build fails on what is used, by its name. */
  public static final String ABSENT_HEADERS = "absent";

  private static final List<String> ABSENT =
      List.of("dlfcn.h", "netdb.h", "omp.h", "pthread.h", "setjmp.h", "sys/wait.h");

  private static final Map<String, String> PUBLIC_HEADERS =
      Map.of(
          "mpi.h", "solo/mpi.h",
          "gridspan.h", "program/gridspan.h",
          "gridspan_job.h", "portable/job.h");

  /** A program may well have a variable called "native". */
  private static final List<String> FLAGS =
      List.of(
          "-std=c11",
          "-Os",
          "-D_GNU_SOURCE",
          "-Dnative=gs_solo",
          "-I.",
          "-Isolo",
          "-include",
          "solo/solo.h");

  private final Path clang;
  private final Map<String, String> environment;
  private final Sources sources = new Sources();

  public PortableRuntime(Path clang, Map<String, String> environment) throws IOException {
    this.clang = clang;
    this.environment = Map.copyOf(environment);
  }

  /**
   * Returns the runtime's folder, compiling it into the cache if it is not there yet.
   *
   * @param linker the wasm-ld that goes with the compiler
   * @throws IOException with a message for the user
   */
  public Path obtain(Path cache, Path linker) throws IOException {
    Path root = Files.createDirectories(cache.toAbsolutePath().resolve("portable"));
    // Objects hold the layout of wasi-libc's types, which its releases keep.
    String key =
        CacheFolders.key(
            sources.fingerprint(),
            clang.toRealPath().toString(),
            Files.getLastModifiedTime(clang).toString(),
            strictness().toString());
    return new CacheFolders(root, PortableRuntime::isComplete)
        .obtain(key, (work, result) -> compile(work, result, linker));
  }

  private static boolean isComplete(Path folder) {
    return Files.exists(folder.resolve(OBJECT))
        && PUBLIC_HEADERS.keySet().stream()
            .allMatch(name -> Files.exists(folder.resolve(HEADERS).resolve(name)));
  }

  /** A site's other flags are for its own processors. */
  private List<String> strictness() {
    return LibraryCache.flagsIn(environment).stream()
        .filter(flag -> flag.matches("-W[\\w=-]+"))
        .toList();
  }

  private void compile(Path work, Path result, Path linker) throws IOException {
    FunctionTable table = FunctionTable.of(sources);
    MpiHeader header = new MpiHeader(sources.read("solo/mpi.h"));
    List<String> units =
        Product.PORTABLE_RUNTIME.unitsAmong(
            sources.unpack(work, new GeneratedSources(table, header).portableFiles()));
    List<String> link =
        new ArrayList<>(List.of(linker.toString(), "--relocatable", "--fatal-warnings"));
    link.addAll(List.of("-o", result.resolve(OBJECT).toString()));
    link.addAll(ParallelUnits.compile(units, unit -> compileUnit(work, unit)));
    run(work, link);

    Path headers = Files.createDirectory(result.resolve(HEADERS));
    for (Map.Entry<String, String> file : PUBLIC_HEADERS.entrySet()) {
      Files.copy(work.resolve(file.getValue()), headers.resolve(file.getKey()));
    }
    for (String name : ABSENT) {
      Path file = result.resolve(ABSENT_HEADERS).resolve(name);
      Files.createDirectories(file.getParent());
      Files.createFile(file);
    }
  }

  private void compileUnit(Path work, String unit) throws IOException {
    List<String> command = new ArrayList<>(List.of(clang.toString()));
    command.addAll(TARGET_FLAGS);
    command.addAll(FLAGS);
    command.addAll(strictness());
    command.addAll(List.of("-c", unit, "-o", ParallelUnits.objectOf(unit)));
    run(work, command);
  }

  private void run(Path work, List<String> command) throws IOException {
    ToolRun ended = ToolRun.of(command.get(0), command, work, environment);
    if (ended.status() != 0) {
      throw new IOException(
          ended.output() + command.get(0) + " could not build the runtime of portable ranks");
    }
  }
}
