package io.gridspan.portal.pages;

import io.gridspan.portal.common.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.springframework.core.io.ClassPathResource;

/** A program of docs/examples, which runs with one click. */
public record Example(String file, String title, String description, boolean elastic) {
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
              "minimise.c",
              "Minimum by boxes",
              "Finds a global minimum. Guests can lend their machines while it runs.",
              true),
          new Example(
              "render.c",
              "Shared picture",
              "A picture fills in, tinted by who computed each tile. Guests can join.",
              true));

  private Example(String file, String title, String description) {
    this(file, title, description, false);
  }

  static Example named(String file) {
    return ALL.stream()
        .filter(example -> example.file.equals(file))
        .findFirst()
        .orElseThrow(() -> Refusal.missing("example '" + file + "'"));
  }

  InputStream open() throws IOException {
    return new ClassPathResource("examples/" + file).getInputStream();
  }
}
