package io.gridspan.agents.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.gridspan.agents.http.Json;
import io.gridspan.core.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a module knows of its job.
 *
 * @param inputs paths in the folder, in the order of the indices by which a host serves them
 */
public record PortableJob(Path folder, List<String> arguments, List<String> inputs) {
  private record Manifest(@Nullable List<String> arguments, @Nullable List<String> inputs) {}

  /** Every file of the folder, and no arguments. */
  public static PortableJob of(Path folder) throws IOException, PortableFailure {
    Path real = realFolder(folder);
    try (Stream<Path> files = Files.walk(real)) {
      return new PortableJob(
          real,
          List.of(),
          files
              .filter(file -> Files.isRegularFile(file, NOFOLLOW_LINKS))
              .map(file -> real.relativize(file).toString())
              .sorted()
              .toList());
    }
  }

  public static PortableJob of(Path folder, Path manifestFile) throws IOException, PortableFailure {
    Path real = realFolder(folder);
    Manifest manifest;
    try {
      manifest = Json.read(Files.readAllBytes(manifestFile), Manifest.class);
    } catch (IOException e) {
      throw new PortableFailure("cannot read " + manifestFile + ": " + FileErrors.describe(e));
    }
    List<String> arguments = Objects.requireNonNullElse(manifest.arguments(), List.of());
    List<String> inputs = manifest.inputs() == null ? of(real).inputs() : manifest.inputs();
    if (Stream.concat(arguments.stream(), inputs.stream())
        .anyMatch(word -> word == null || word.contains("\0"))) {
      throw new PortableFailure(manifestFile + " holds a null or a zero byte");
    }
    for (String input : inputs) {
      Path file = real.resolve(input);
      if (!Files.isRegularFile(file)
          || !real.relativize(file.toRealPath()).toString().equals(input)
          || input.startsWith("../")) {
        throw new PortableFailure("the input " + input + " is no plain file in " + folder);
      }
    }
    if (inputs.stream().distinct().count() < inputs.size()) {
      throw new PortableFailure(manifestFile + " names an input twice");
    }
    return new PortableJob(real, arguments, inputs);
  }

  private static Path realFolder(Path folder) throws IOException, PortableFailure {
    if (!Files.isDirectory(folder)) {
      throw new PortableFailure(folder + " is not a folder");
    }
    return folder.toRealPath();
  }

  /** The C that defines what {@code portable/job.h} declares. */
  String asSource() throws IOException {
    Map<byte[], String> entries = new TreeMap<>(Arrays::compareUnsigned);
    for (int index = 0; index < inputs.size(); index++) {
      String path = inputs.get(index);
      entries.put(path.getBytes(UTF_8), index + ", " + Files.size(folder.resolve(path)));
      for (int slash = 0; slash >= 0; slash = path.indexOf('/', slash + 1)) {
        entries.put(path.substring(0, slash).getBytes(UTF_8), "GS_FOLDER, 0");
      }
    }
    StringBuilder code = new StringBuilder("#include <gridspan_job.h>\n");
    code.append("const char gs_job_arguments[] = \"program\"");
    arguments.forEach(
        argument -> code.append('\n').append(literal(("\0" + argument).getBytes(UTF_8))));
    code.append(";\nconst int gs_job_argument_bytes = sizeof gs_job_arguments;\n");
    code.append("const int gs_job_entry_count = ").append(entries.size()).append(";\n");
    code.append("const gs_job_entry gs_job_entries[] = {\n");
    entries.forEach((path, rest) -> code.append("{" + literal(path) + ", " + rest + "},\n"));
    return code.append("};\n").toString();
  }

  private static String literal(byte[] text) {
    StringBuilder literal = new StringBuilder("\"");
    for (byte next : text) {
      literal.append('\\').append(next >> 6 & 3).append(next >> 3 & 7).append(next & 7);
    }
    return literal.append('"').toString();
  }
}
