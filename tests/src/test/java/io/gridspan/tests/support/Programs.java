package io.gridspan.tests.support;

import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Compiles a test program for both MPIs, once a run, and gives its path with {mpi} in it. */
public final class Programs {
  private static final Path FOLDER = Checkout.TARGET.resolve("programs");
  private static final String C_FLAGS =
      "-std=c11 -D_GNU_SOURCE -g -O1 -Wall -Wextra -Werror -pthread -lm";
  private static final Path PROGRAM = Checkout.ROOT.resolve("gateway/src/main/c/program");
  private static final Path EXAMPLES = Checkout.ROOT.resolve("docs/examples");
  private static final String GLOBAL_FILES =
      "@/gridspan_files.c @/gridspan_memory.c @/gridspan_runtime.c".replace("@", "" + PROGRAM);
  private static final Set<String> COMPILED = new HashSet<>();

  private Programs() {}

  public static String c(String name) {
    return compile(name, "mpicc", "c/" + name + ".c", C_FLAGS);
  }

  public static String sanitized(String name) {
    return compile(name + "-asan", "mpicc", "c/" + name + ".c", C_FLAGS + " " + Sanitizer.FLAGS);
  }

  public static String threadSanitized(String name) {
    String flags = C_FLAGS + " " + Sanitizer.THREAD_FLAGS;
    return compile(name + "-tsan", "mpicc", "c/" + name + ".c", flags);
  }

  /** Without an interface, as in mpif.h, each call's buffer has another type than the last. */
  public static String fortran(String name) {
    String flags = "-w -fallow-argument-mismatch -ffree-line-length-none";
    return compile(name, "mpifort", "fortran/" + name + ".F90", flags);
  }

  public static String fortranWithRegions(String name) {
    Path regions = PROGRAM.resolve("gridspan_regions.c");
    return compile(name + "-fortran", "mpifort", "fortran/" + name + ".F90", regions.toString());
  }

  /** With what gridspan.h needs for global files. */
  public static String cWithHeader(String name) {
    String flags = C_FLAGS + " -I" + PROGRAM + " " + GLOBAL_FILES;
    return compile(name, "mpicc", "c/" + name + ".c", flags);
  }

  /** The same for a program that includes the module's source. */
  public static String fortranWithModule(String name) {
    String flags = "-I" + PROGRAM + " " + GLOBAL_FILES + " " + PROGRAM + "/gridspan_fortran.c";
    return compile(name, "mpifort", "fortran/" + name + ".F90", flags);
  }

  /** A folder of docs/examples. */
  public static String example(String name) {
    String main = EXAMPLES.resolve(name + "/main.c").toString();
    return compile("example-" + name, "mpicc", main, partsOf(name));
  }

  /** A test program that takes the place of an example's main.c. */
  public static String cWithExample(String name, String example) {
    return compile(name, "mpicc", "c/" + name + ".c", partsOf(example));
  }

  private static String partsOf(String example) {
    StringBuilder flags = new StringBuilder("-I" + EXAMPLES.resolve(example));
    for (String folder : List.of(example, "common")) {
      for (File file : EXAMPLES.resolve(folder).toFile().listFiles()) {
        if (file.getName().endsWith(".c") && !file.getName().equals("main.c")) {
          flags.append(" ").append(file);
        }
      }
    }
    return flags + " " + C_FLAGS;
  }

  public static String builtFor(Mpi mpi, String program) {
    return program.replace("{mpi}", mpi.toString());
  }

  /** Fortran's headers tell the preprocessor nothing about their MPI. */
  private static String macroOf(Mpi mpi) {
    if (mpi == Mpi.MPICH) {
      return "MPICH";
    }
    Command version = new Command(FOLDER, unused -> {}, mpi.tool("mpifort"), "--showme:version");
    return version.run().both().contains("Open MPI 4.") ? "OPEN_MPI_4" : "OPEN_MPI";
  }

  private static synchronized String compile(
      String name, String tool, String source, String flags) {
    String program = FOLDER.resolve(name + ".{mpi}").toString();
    if (COMPILED.contains(name)) {
      return program;
    }
    try {
      // A Fortran compiler writes its modules to where it runs.
      for (Mpi mpi : Mpi.values()) {
        Files.createDirectories(FOLDER.resolve(mpi.toString()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<Running> compilers = new ArrayList<>();
    for (Mpi mpi : Mpi.values()) {
      Command command =
          new Command(FOLDER, compilers::add, mpi.tool(tool), Checkout.SOURCES.resolve(source));
      command.add((Object[]) flags.split(" ")).add("-o", builtFor(mpi, program));
      mpi.prefix().ifPresent(prefix -> command.add("-Wl,-rpath," + prefix.resolve("lib")));
      if (tool.equals("mpifort")) {
        command.add("-D" + macroOf(mpi));
      }
      command.in(mpi.toString()).start();
    }
    for (Result result : compilers.stream().map(Running::finish).toList()) {
      if (result.err().contains("created by a different version of GNU Fortran")) {
        abort("this MPI's Fortran modules need the compiler that built them: " + result);
      }
      result.succeeded();
    }
    COMPILED.add(name);
    return program;
  }
}
