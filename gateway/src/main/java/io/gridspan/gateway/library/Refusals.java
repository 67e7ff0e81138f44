package io.gridspan.gateway.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The functions of one MPI that its libgridspan refuses across sites. */
public final class Refusals {
  /** What Fortran compilers and the MPIs' bindings add to a function's name. */
  private static final Pattern DECORATION =
      Pattern.compile("^p(?=mpi)|(_f08(ts)?)?(_large|_c)?_{0,2}$");

  /** Open MPI 4's C++ header makes every program import the functions behind this method. */
  private static final String SPAWN_OF_CXX_BINDINGS = "_ZNK3MPI9Intracomm5Spawn";

  private Refusals() {}

  static Path fileOf(Library library) {
    return library.sharedObject().resolveSibling("refused.txt");
  }

  /** Gives "NAME: reason" for each that is among a program's dynamic symbols, in any language. */
  public static List<String> among(Collection<String> symbols, Library library) throws IOException {
    Set<String> used = symbols.stream().map(Refusals::plain).collect(Collectors.toSet());
    boolean spawnsInName =
        symbols.stream().anyMatch(name -> name.startsWith(SPAWN_OF_CXX_BINDINGS));
    return Files.readAllLines(fileOf(library)).stream()
        .map(line -> line.split("\t", 2))
        .filter(entry -> !entry[0].endsWith("_c") && used.contains(plain(entry[0])))
        .filter(entry -> !(spawnsInName && entry[0].startsWith("MPI_Comm_spawn")))
        .map(entry -> entry[0] + ": " + entry[1].replace("`", ""))
        .toList();
  }

  private static String plain(String symbol) {
    return DECORATION.matcher(symbol.toLowerCase(Locale.ROOT)).replaceAll("");
  }
}
