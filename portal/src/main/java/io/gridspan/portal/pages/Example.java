package io.gridspan.portal.pages;

import io.gridspan.portal.common.Refusal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;

/**
 * A program of docs/examples, which runs with one click.
 *
 * @param name of its file, or of its folder
 */
public record Example(String name, String title, String description, boolean elastic) {
  private static final String ROOT = "examples/";

  /** What the examples that are folders share. */
  private static final String COMMON = "common";

  static final List<Example> ALL =
      List.of(
          new Example("hello.c", "Hello in C", "Each rank says where it runs."),
          new Example("hello.f90", "Hello in Fortran", "The same, with the mpi module."),
          new Example("hello.cpp", "Hello in C++", "The same, with the standard library."),
          new Example("heat.c", "Heat in a rod", "Neighbours swap their end cells at every step."),
          new Example(
              "ring.c",
              "Traffic on a ring",
              "Keeps the links busy for 15 s, and writes a result file."),
          new Example(
              "crystal",
              "Liquid crystal",
              "Finds the molecules' order in a cube, and draws its ring defect."),
          new Example(
              "flow", "Flow over a cavity", "Supersonic air, with a picture of its shocks."),
          new Example(
              "minimise.c",
              "Minimum by boxes",
              "Finds a global minimum. Guests can lend their machines while it runs.",
              true),
          new Example(
              "render.c",
              "Shared picture",
              "A picture fills in, tinted by who computed each tile. Guests can join.",
              true));

  private Example(String name, String title, String description) {
    this(name, title, description, false);
  }

  static Example named(String name) {
    return ALL.stream()
        .filter(example -> example.name.equals(name))
        .findFirst()
        .orElseThrow(() -> Refusal.missing("example '" + name + "'"));
  }

  /** Its files, by their paths in the job's folder. */
  Map<String, Resource> files() throws IOException {
    if (name.contains(".")) {
      return Map.of(name, new ClassPathResource(ROOT + name));
    }
    Map<String, Resource> files = new TreeMap<>();
    var resolver = new PathMatchingResourcePatternResolver();
    for (String folder : List.of(name, COMMON)) {
      for (Resource file : resolver.getResources("classpath:" + ROOT + folder + "/*.*")) {
        files.put(folder + "/" + file.getFilename(), file);
      }
    }
    return files;
  }
}
