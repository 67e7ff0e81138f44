package io.gridspan.agents.build;

import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.types.ImportSection;
import com.dylibso.chicory.wasm.types.SectionId;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Checks that a module asks its host for no more than docs/guest-protocol.md offers. */
final class ModuleImports {
  private static final Set<String> OFFERED =
      Set.of("send", "receive", "input", "clock", "random", "report", "exit");

  private ModuleImports() {}

  /** The names of the imports that no host has. */
  static List<String> foreign(Path module) throws IOException {
    List<String> names = new ArrayList<>();
    Parser parser = Parser.builder().includeSectionId(SectionId.IMPORT).build();
    try (InputStream in = new BufferedInputStream(Files.newInputStream(module))) {
      parser.parse(
          in,
          section -> {
            if (section instanceof ImportSection imports) {
              imports.stream()
                  .filter(one -> !one.module().equals("gridspan") || !OFFERED.contains(one.name()))
                  .forEach(one -> names.add(one.name().replaceAll("\\p{Cc}", " ")));
            }
          });
    }
    return names;
  }
}
