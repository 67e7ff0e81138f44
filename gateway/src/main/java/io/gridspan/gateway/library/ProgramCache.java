package io.gridspan.gateway.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** gridspan's own MPI programs. Each is compiled once, beside the library for the same MPI. */
public final class ProgramCache {
  private final Path root;
  private final MpiCompiler compiler;

  public ProgramCache(Library library, List<String> mpicc, Map<String, String> environment) {
    root = library.sharedObject().resolveSibling("");
    compiler = new MpiCompiler(mpicc, environment);
  }

  /**
   * Returns the program, which is compiled unless the cache has it.
   *
   * @param sources the texts of C files and headers, by name
   * @throws IOException with a message for the user
   */
  public Path obtain(String name, Map<String, String> sources) throws IOException {
    String key = name + "-" + CacheFolders.key(new TreeMap<>(sources).toString());
    return new CacheFolders(root, folder -> Files.exists(folder.resolve(name)))
        .obtain(key, (work, result) -> compile(sources, work, result.resolve(name)))
        .resolve(name);
  }

  private void compile(Map<String, String> sources, Path work, Path program) throws IOException {
    List<String> words =
        new ArrayList<>(List.of("-std=c11", "-O2", "-D_GNU_SOURCE", "-o", program.toString()));
    for (Map.Entry<String, String> file : sources.entrySet()) {
      Files.writeString(work.resolve(file.getKey()), file.getValue());
    }
    sources.keySet().stream().filter(file -> file.endsWith(".c")).forEach(words::add);
    words.add("-lm");
    compiler.run(work, words, "compile " + program.getFileName());
  }
}
