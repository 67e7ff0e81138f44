package io.gridspan.gateway.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** gridspan.h, and the sources behind it that are compiled into a user's program. */
public final class ProgramSources {
  public static final String HEADER = "gridspan.h";
  public static final String FORTRAN_MODULE = "gridspan_module.f90";

  private static final String FOLDER = "program/";

  private ProgramSources() {}

  /** Creates the folder if need be, replaces files of the same names, and returns the names. */
  public static List<String> writeTo(Path folder) throws IOException {
    Files.createDirectories(folder);
    Sources sources = new Sources();
    List<String> names = names();
    for (String name : names) {
      Files.writeString(folder.resolve(name), sources.read(FOLDER + name));
    }
    return names;
  }

  public static List<String> names() throws IOException {
    return new Sources()
        .paths().stream()
            .filter(path -> path.startsWith(FOLDER))
            .map(path -> path.substring(FOLDER.length()))
            .toList();
  }
}
